"""`ctxd/status`, `ctxd/ready`, `ctxd/files` and `ctxd/doctor`."""

import os
from typing import Literal

import msgspec

from ctxd import __version__
from ctxd.daemon.methods import Params, Request, method
from ctxd.wire import Json


class StatusParams(Params):
    wait: bool = False
    wait_for_graph: bool = False


class FilesParams(Params):
    show: Literal["indexed", "skipped", "redacted"] = "indexed"


@method("ctxd/status", StatusParams)
def status(request: Request, params: StatusParams) -> Json:
    project = request.project
    if params.wait or params.wait_for_graph:
        request.wait_for_index(current=True)
    if params.wait_for_graph:
        request.wait_for_graph()
    found: Json = {"state": "blocked", "files": 0, "problems": []}
    if project.has_settings:
        found = msgspec.to_builtins(project.index.status())
        found["graph"] = msgspec.to_builtins(project.graph.status())
        found["historyRead"] = project.has_read_history
    if problem := project.settings_problem:
        found["problems"] = [str(problem), *found["problems"]]
        found["state"] = "degraded" if found["state"] == "ready" else found["state"]
    daemon = {"pid": os.getpid(), "version": __version__, "cacheDir": str(project.cache_dir)}
    return {"root": str(project.root), **found, **daemon}


@method("ctxd/ready", Params)
def ready(request: Request, _: Params) -> None:
    request.wait_for_index()


@method("ctxd/files", FilesParams)
def files(request: Request, params: FilesParams) -> Json:
    request.wait_for_index(current=True)
    index = request.project.index
    if params.show == "skipped":
        return {"skipped": index.skipped()}
    if params.show == "redacted":
        return {"redacted": index.redacted()}
    return {"files": index.files()}


@method("ctxd/doctor", Params)
def doctor(request: Request, _: Params) -> Json:
    from ctxd.daemon import doctor

    checks = list(doctor.examine(request))
    return {"ok": all(check.ok for check in checks), "checks": checks}
