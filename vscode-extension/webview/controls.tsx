/** Small controls. Each is a real button, so the keyboard and screen readers reach it. */

import type { ComponentChildren } from "preact";
import { addressOf } from "../src/format";
import type { Link, Place } from "../src/protocol";
import type { Action } from "../src/view";
import { send } from "./host";

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton(props: {
  icon: string;
  label: string;
  action: Action;
  disabled?: boolean;
  pressed?: boolean;
}) {
  return (
    <button
      type="button"
      class="icon"
      title={props.label}
      aria-label={props.label}
      aria-pressed={props.pressed}
      disabled={props.disabled}
      onClick={() => send(props.action)}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export function Button(props: { action: Action; kind?: string; children: ComponentChildren }) {
  return (
    <button type="button" class={props.kind ?? "primary"} onClick={() => send(props.action)}>
      {props.children}
    </button>
  );
}

/** A `short` one leaves the folders to its tooltip. */
export function SourceLink({ path, line, uri, short }: Place & { short?: true }) {
  const place = { path, line, uri };
  const address = addressOf(place);
  const open = (event: Event) => {
    event.preventDefault(); // or it would also unfold the row that it stands in
    send({ do: "open", place });
  };
  return (
    <button type="button" class="link address" title={address} onClick={open}>
      {short ? address.slice(address.lastIndexOf("/") + 1) : address}
    </button>
  );
}

/** How sure a link is, unless it is a plain call. */
export function Doubt({ link, why }: { link?: Link; why?: string }) {
  const word = { direct: "", dispatch: "via a base", framework: "framework", name: "a guess" };
  if (!link || !word[link]) return null;
  return (
    <span class="doubt quiet" title={why}>
      {word[link]}
    </span>
  );
}

export function Notice(props: { icon: "info" | "warning" | "error"; children: ComponentChildren }) {
  return (
    <div class={`notice ${props.icon}`} role={props.icon === "info" ? "status" : "alert"}>
      <Icon name={props.icon} />
      <div>{props.children}</div>
    </div>
  );
}
