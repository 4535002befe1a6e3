"""Putting to the user, past the assistant, what only they can allow."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from beat_trailer.agents.toolbox.mandates import NeedsConsent
from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops

FORM = {
    "type": "object",
    "properties": {"allow": {"type": "boolean", "title": "Allow it", "default": False}},
    "required": ["allow"],
}


@dataclass
class Consent:
    _asked: dict[str, str] = field(default_factory=dict)
    """The questions that wait for an answer, each with the mark that the answer must carry."""

    async def ask(
        self,
        context: ServerRequestContext[Any],
        call: types.CallToolRequestParams,
        need: NeedsConsent,
        run: str,
    ) -> types.InputRequiredResult | None:
        """None if the user says yes. Raises `InputError` if they do not, or cannot be asked.

        Since the protocol's version of 2026, a question is returned to the client, which makes the
        call again with the answer.
        """
        able = context.session.client_capabilities
        if not (able and (modes := able.elicitation) and (modes.form or not modes.url)):
            raise InputError(f"{need} This client cannot ask them. {_by_hand(need, run)}")
        arguments = need.op.model_dump_json(exclude_defaults=True)
        question = (
            f"Your assistant wants to {need.effect}, in BEAT's run {run} "
            f"({need.op.op} {arguments}). Do you allow it?"
        )
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            try:
                reply: object = await context.session.elicit_form(
                    question, FORM, context.request_id
                )
            except MCPError as error:
                raise InputError(
                    f"{need} They could not be asked ({error}). {_by_hand(need, run)}"
                ) from error
        elif call.request_state and call.request_state == self._asked.pop(question, None):
            reply = (call.input_responses or {}).get("consent")
        else:
            mark = self._asked[question] = secrets.token_urlsafe()
            form = types.ElicitRequestFormParams(message=question, requested_schema=FORM)
            requests: types.InputRequests = {"consent": types.ElicitRequest(params=form)}
            return types.InputRequiredResult(input_requests=requests, request_state=mark)
        if not _is_yes(reply):
            raise InputError(f"That would {need.effect}, and the user did not allow it.")
        return None


def _is_yes(reply: object) -> bool:
    if not (isinstance(reply, types.ElicitResult) and reply.action == "accept"):
        return False
    return (reply.content or {}).get("allow") is True


def _by_hand(need: NeedsConsent, run: str) -> str:
    words = "NOTE"
    if isinstance(need.op, ops.SetSpoilerShare):
        words = f"spoiler limit {need.op.share:.0%}"
    elif "lock" in need.effect:
        words = "unlock clip N"
    return (
        "Render your other changes. The user can then do it in the studio (beat serve), or with: "
        f'beat revise {run} "{words}". After that, call open_run.'
    )
