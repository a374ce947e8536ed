"""`ctxd doctor`: each check tries the real thing, and a failed one says how to mend it."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ctxd import config, environments, platform
from ctxd.daemon.session import Request
from ctxd.errors import CtxdError
from ctxd.explain import chat
from ctxd.index.reports import Check
from ctxd.project import Project
from ctxd.search import checks as search_checks
from ctxd.storage.projects import left_behind
from ctxd.wire.endpoint import FILE_NAME, Endpoint
from ctxd.workspace.git import Repository
from ctxd.workspace.scope import Scope
from ctxd.workspace.walk import why_empty

_LISTED = 5
_GIT_SECONDS = 10.0
_MODEL_SECONDS = 20.0


def examine(request: Request) -> Iterator[Check]:
    project = request.project
    if project.has_settings:
        try:
            request.wait_for_index()
        except CtxdError:
            request.check_cancelled()  # any other failure is the index's own checks' to report
    yield _settings(project)
    if project.has_settings:
        yield _scope(project)
        yield from project.index.check()
        yield from _search(request)
        yield _libraries(request)
    yield _access(project)
    yield _notes(project)
    if project.has_settings:
        yield _model(request)


def _settings(project: Project) -> Check:
    if problem := project.settings_problem:
        return _failed("config", problem)
    if globs := project.index.status().unmatched_globs:
        listed = ", ".join(map(repr, globs))
        remedy = "Correct or remove them; globs read as in .gitignore."
        return Check("config", False, f"In .mcpconfig, nothing matches {listed}.", remedy)
    files = (project.root / config.PROJECT_FILE, *environments.config_files())
    found = " and ".join(str(file) for file in files if file.exists())
    return Check("config", True, f"Read {found}." if found else "The defaults apply.")


def _scope(project: Project) -> Check:
    scope, status = Scope(project.root, project.settings), project.index.status()
    if status.complete and not status.files:
        return Check("scope", True, why_empty(scope), "`ctxd files --skipped` gives each reason.")
    detail = f"{status.files:,} file(s) are indexed."
    if left_out := [path for path in _tracked_but_ignored(project.root) if scope.why_skipped(path)]:
        detail += f" Ignore rules match {len(left_out):,} that git tracks, such as {left_out[0]}."
        return Check("scope", True, detail, "To index one, add a `!` line for it to .gitignore.")
    return Check("scope", True, detail)


def _tracked_but_ignored(root: Path) -> list[str]:
    repository = Repository.around(root, config.PROJECT_FILE)
    try:
        checkout = repository.head(_GIT_SECONDS) if repository else None
        return checkout.tracked_but_ignored() if checkout else []
    except CtxdError:  # ctxd works without git
        return []


def _search(request: Request) -> list[Check]:
    try:
        with request.snapshot() as snapshot:
            return search_checks.run(snapshot, request.project.settings)
    except CtxdError as error:
        return [_failed("search", error)]


def _libraries(request: Request) -> Check:
    try:
        with request.snapshot() as snapshot:
            is_on, found = snapshot.libraries.is_on, list(snapshot.libraries.describe(snapshot))
    except CtxdError as error:
        return _failed("libraries", error)
    if not is_on:
        return Check("libraries", True, "They are not read, as `libraries = false` asks.")
    if found:
        return Check("libraries", True, " ".join(found))
    remedy = "Install the project's dependencies, or set `installed.python` in your config.toml."
    return Check("libraries", True, "No installed packages were found.", remedy)


def _access(project: Project) -> Check:
    """The index checks its own files."""
    endpoint = Endpoint.read(project.cache_dir)
    address = endpoint.address if endpoint else None
    private = [project.cache_dir / FILE_NAME, project.data_dir]
    if isinstance(address, str):
        private.append(Path(address))
    for path in private:
        if platform.is_open_to_others(path):
            return Check("access", False, f"Others may open {path}.", "Run `chmod go-rwx` on it.")
    return Check("access", True, "The daemon and your notes are yours alone.")


def _notes(project: Project) -> Check:
    detail = f"Notes, captures and conversations are in {project.data_dir}."
    try:
        others = ", ".join(map(str, left_behind(project.root)[:_LISTED]))
    except CtxdError as error:
        return _failed("notes", error)
    if not others:
        return Check("notes", True, detail)
    remedy = "If this is one of them, `ctxd adopt OLD_PATH` brings its notes here."
    return Check("notes", True, f"{detail} Projects that are gone left some: {others}.", remedy)


class _Answered(Exception):
    pass


def _model(request: Request) -> Check:
    """Sends a greeting, and nothing of the project's; the first word back is proof enough."""
    model = request.project.settings.user.model
    if model is None:
        return Check("model", True, "None is set, so explanations come from the code's structure.")

    def hang_up(_: str) -> None:
        raise _Answered

    key = request.environment(model.api_key_env) if model.api_key_env else None
    model = replace(model, timeout=min(model.timeout, _MODEL_SECONDS))
    greeting = chat.stream_chat(model, [chat.Message("user", "Say OK.")], key)
    try:
        chat.ask(greeting, hang_up, request.cancelled.is_set)
    except _Answered:
        pass
    except CtxdError as error:
        return _failed("model", error)
    return Check("model", True, f"{model.name} answers at {chat.destination(model.url)}.")


def _failed(name: str, error: CtxdError) -> Check:
    return Check(name, False, error.message, error.hint)
