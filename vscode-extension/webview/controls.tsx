/** Small controls. Each is a real button, so the keyboard and screen readers reach it. */

import type { ComponentChildren } from "preact";
import { addressOf } from "../src/format";
import type { Place } from "../src/protocol";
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

export function SourceLink({ path, line, uri }: Place) {
  const place = { path, line, uri };
  return (
    <Button kind="link address" action={{ do: "open", place }}>
      {addressOf(place)}
    </Button>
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
