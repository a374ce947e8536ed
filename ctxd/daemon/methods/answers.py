"""Answers as Markdown files, for editors that have no panel to show them in."""

import re

from msgspec.structs import replace

from ctxd.context.markdown import code_span, fenced
from ctxd.daemon.answer_files import AnswerFiles
from ctxd.daemon.methods import Request, Session, method
from ctxd.daemon.methods.explain import ExplainParams, explain
from ctxd.daemon.methods.impact import ImpactParams, PathParams, impact, path
from ctxd.explain.explanation import Explanation

_CITATION = re.compile(r"\[((?:\\.|[^\]\\])+)\]\(file:[^)\s]*\)")


@method("ctxd/editor/explain", ExplainParams)
def explain_to_file(request: Request, params: ExplainParams) -> str:
    """The file's path."""
    if model := request.project.settings.user.model:
        request.session.inform(f"ctxd is preparing an answer with {model.name}.")
    explanation = explain(request, replace(params, wait_for_history=True))
    request.check_cancelled()
    title = f"{explanation.mode} {explanation.subject}"
    return str(request.session.state(_answer_files).write(title, _page(explanation)))


@method("ctxd/editor/impact", ImpactParams)
def impact_to_file(request: Request, params: ImpactParams) -> str:
    """The file's path. For one definition, the ways from entry points follow its impact."""
    found = impact(request, params)
    page, name = fenced(found.text.rstrip(), "text"), "change"
    if params.target or params.text_document:
        goal = found.changed[0]
        ways = path(request, PathParams(f"{goal.path}:{goal.line}")).text.rstrip()
        page, name = f"{page}\n\n## From entry points\n\n{fenced(ways, 'text')}", goal.name
    return str(request.session.state(_answer_files).write(f"impact {name}", f"{page}\n"))


def _answer_files(session: Session) -> AnswerFiles:
    files = AnswerFiles(session.project.cache_dir)
    session.cleanup.callback(files.close)
    return files


def _page(explanation: Explanation) -> str:
    """Editors show it as source, where `path:line` reads better than a link and `gF` follows it."""
    page = replace(explanation, written=_CITATION.sub(_as_code, explanation.written)).page()
    # The structure names the subject, but a model's answer comes before it.
    title = f"{code_span(explanation.subject)} · {explanation.mode}\n\n"
    return title + page if explanation.written else page


def _as_code(link: re.Match[str]) -> str:
    return "`{}`".format(re.sub(r"\\(.)", r"\1", link[1]))
