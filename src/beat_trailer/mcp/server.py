"""The protocol: listing the tools, and answering their calls over standard input and output."""

import asyncio
import base64
import io
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from PIL import Image
from pydantic import ValidationError

from beat_trailer.agents.toolbox.calling import OPERATIONS, function_of
from beat_trailer.agents.toolbox.looking import LOOKING, Answer, UndoSteps
from beat_trailer.agents.toolbox.mandates import NeedsConsent
from beat_trailer.api.sitting import TOOLS
from beat_trailer.errors import BeatError, InputError
from beat_trailer.mcp.consent import Consent
from beat_trailer.mcp.session import Session
from beat_trailer.mcp.tools import READING, SESSION_TOOLS, guide
from beat_trailer.mcp.worker import worked
from beat_trailer.messages.base import Message
from beat_trailer.messages.operations import Operation

READ_ONLY = {*READING, *LOOKING} - {UndoSteps}
MOST_NAME_CHARACTERS = 60


class Service:
    """Calls that need the desk are carried out one at a time, in the order in which they came."""

    def __init__(self, session: Session) -> None:
        self.session, self._consent = session, Consent()
        self._at_desk, self._aside = ThreadPoolExecutor(1), ThreadPoolExecutor(2)
        self._turn = asyncio.Lock()
        self.server: Server[Any] = Server(
            "beat",
            version=version("beat-trailer"),
            title="BEAT",
            instructions=guide(),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    async def serve(self) -> None:
        """Until standard input closes. All else that is printed goes to standard error."""
        async with stdio_server() as (incoming, outgoing):
            with redirect_stdout(sys.stderr), self._at_desk, self._aside:
                options = self.server.create_initialization_options()
                await self.server.run(incoming, outgoing, options)

    async def _list_tools(self, *_: object) -> types.ListToolsResult:
        kinds = [*SESSION_TOOLS.values(), *TOOLS.values()]
        return types.ListToolsResult(tools=list(map(_described, kinds)))

    async def _call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            answer = await self._answer(context, call)
        except InputError as error:
            answer = Answer(f"Refused: {error}", refused=True)
        except BeatError as error:
            answer = Answer(f"Failed: {error}", refused=True)
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", call.name)
            answer = Answer(f"Failed, by a fault in BEAT: {error!r}", refused=True)
        if isinstance(answer, types.InputRequiredResult):
            return answer
        content: list[types.ContentBlock] = [types.TextContent(text=answer.text)]
        content += map(_picture, answer.images)
        return types.CallToolResult(content=content, is_error=answer.refused)

    async def _answer(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> Answer | types.InputRequiredResult:
        work = partial(self._work, call.name, call.arguments or {})
        report = context.session.report_progress
        if client := context.session.client_params:
            name = "".join(filter(str.isprintable, client.client_info.name))
            self.session.client = name[:MOST_NAME_CHARACTERS] or self.session.client
        if SESSION_TOOLS.get(call.name) in READING:
            return await worked(self._aside, work, report)
        async with self._turn:
            try:
                return await worked(self._at_desk, work, report)
            except NeedsConsent as need:
                question = await self._consent.ask(context, call, need, self.session.opened.run)
                return question or await worked(self._at_desk, partial(work, need.op), report)

    def _work(
        self, name: str, arguments: dict[str, Any], granted: Operation | None = None
    ) -> Answer:
        session = self.session
        if name in SESSION_TOOLS:
            try:
                tool = SESSION_TOOLS[name].model_validate(arguments)
            except ValidationError as error:
                first = error.errors()[0]
                raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
            return tool.use(session)
        if name not in TOOLS:
            raise InputError(f"There is no tool {name[:MOST_NAME_CHARACTERS]!r}.")
        if TOOLS[name] in OPERATIONS and not session.opened.desk.steps:
            with session.unless_overtaken():
                session.opened.check_current()
        return session.opened.call(name, arguments, granted)


def _described(kind: type[Message]) -> types.Tool:
    function = function_of(kind)["function"]
    return types.Tool(
        name=function["name"],
        description=function["description"],
        input_schema=function["parameters"],
        annotations=types.ToolAnnotations(
            read_only_hint=kind in READ_ONLY, destructive_hint=False, open_world_hint=False
        ),
    )


def _picture(image: Image.Image) -> types.ImageContent:
    image.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    data = base64.b64encode(jpeg.getvalue()).decode()
    return types.ImageContent(data=data, mime_type="image/jpeg")
