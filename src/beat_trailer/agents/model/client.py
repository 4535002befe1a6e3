"""Asking a model for a typed answer or a turn with tools, whichever backend serves the agent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter, sleep
from typing import TYPE_CHECKING, Any

from PIL import Image
from pydantic import SecretStr

from beat_trailer.agents.model.endpoint import Endpoint
from beat_trailer.agents.model.failures import (
    MAX_WAIT_S,
    ContextError,
    Failure,
    ReplyError,
    understand,
    without_keys,
)
from beat_trailer.agents.model.question import Question, image_block
from beat_trailer.agents.model.replies import (
    Reply,
    is_cut_off,
    read_reply,
    refusal,
    salvage,
    spoken,
    wants_room,
    without_thought,
)
from beat_trailer.agents.model.request import Request
from beat_trailer.agents.model.trial import Abilities, try_sight, try_tools, verdict
from beat_trailer.errors import BeatError, InputError, ModelError
from beat_trailer.messages.models import ModelCall
from beat_trailer.progress import note, stage
from beat_trailer.prompts import render
from beat_trailer.settings import AGENTS, BUILT_IN_REPO, Agent, Settings
from beat_trailer.store.cache import Cache

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage, BaseMessage

__all__ = ["Abilities", "ContextError", "Models", "ReplyError", "image_block"]

FIRST_WAIT_S = 1.0
MAX_SHRINKS = 4
LEAST_TOKENS = 512
"""A request that shrinks keeps this much room for the reply."""
BRIEF_TOKENS = 200
GROWTH = 4
ADVICE = {
    "blind": "give it a model that sees images",
    "toolless": "give it a model, or start the server, with tool calling",
    "context": "give it a model, or start the server, with a longer context",
    "cut": "start the server with a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH), "
    "or set context_tokens to the one that it has",
    "passing": "check the server, or raise timeout_s if it is only slow",
}


class Models:
    """`chat_models` are LangChain models, for all agents or by name, and win over `settings`."""

    def __init__(
        self,
        settings: Settings,
        cache: Cache,
        chat_models: "Mapping[str, BaseChatModel] | BaseChatModel | None" = None,
        record: Callable[[ModelCall], None] = lambda call: None,
    ) -> None:
        if chat_models is not None and not isinstance(chat_models, Mapping):
            chat_models = dict.fromkeys(AGENTS, chat_models)
        self.settings, self.cache, self.record = settings, cache, record
        self._given = dict(chat_models or {})
        if unknown := sorted(self._given.keys() - AGENTS):
            raise InputError(f"There is no agent {unknown[0]}; choose from {', '.join(AGENTS)}.")
        self._backends = {agent: settings.backend(agent) for agent in AGENTS}
        self._image_limits = {agent: b.max_images for agent, b in self._backends.items()}
        self._token_limits = {agent: b.max_tokens for agent, b in self._backends.items()}
        self._tried: dict[object, Abilities] = {}
        self._last: dict[Agent, tuple[Request, AIMessage]] = {}
        self._wordy: set[Agent] = set()
        self._endpoints = {
            agent: Endpoint(backend)
            for agent, backend in self._backends.items()
            if backend.model and not backend.in_process and agent not in self._given
        }

    def configured(self, agent: Agent) -> bool:
        """Whether the user named a model for this agent, which may be the built-in one."""
        return agent in self._given or self._backends[agent].model is not None

    def built_in(self, agent: Agent) -> bool:
        return agent not in self._given and agent not in self._endpoints

    def describe(self, agent: Agent) -> str:
        if agent in self._endpoints:
            return f"{self._backends[agent].model} at {self._endpoints[agent].url}"
        if agent not in self._given:
            return f"{BUILT_IN_REPO} in process"
        chat = self._given[agent]
        name = getattr(chat, "model_name", None) or getattr(chat, "model", None)
        return type(chat).__name__ + (f" {name}" if isinstance(name, str) else "")

    def max_images(self, agent: Agent) -> int:
        """In one request. It falls if the server turns out to take fewer."""
        return self._image_limits[agent]

    def context_tokens(self, agent: Agent) -> int:
        return self._backends[agent].context_tokens

    def abilities(self, agent: Agent, afresh: bool = False) -> Abilities:
        """What the model showed in a short trial. Raises `ModelError` if it cannot be reached.

        A pass is cached, and a failure for an hour. `afresh` ignores both, and gives no note.
        """
        if self.built_in(agent):
            return Abilities()
        name, chat = self.describe(agent), self._given.get(agent)
        if afresh or (name, id(chat)) not in self._tried:
            converse = partial(self._turn, agent, brief=True)
            # A class with no model's name may stand for another model later.
            cache = None if name == type(chat).__name__ else self.cache
            with stage(f"Trying the {agent}'s model"):
                no_tools, no_sight = (
                    verdict(trial, converse, cache, name, afresh)
                    for trial in (try_tools, try_sight)
                )
            self._tried[name, id(chat)] = Abilities(not no_tools, not no_sight, no_tools, no_sight)
            for what, fault in (("tools", no_tools), ("pictures", no_sight)):
                if fault and not afresh:
                    note(f"{name} is given no {what} after a short trial: {self._safe(fault)}.")
        return self._tried[name, id(chat)]

    def reply(
        self, agent: Agent, messages: Sequence["BaseMessage"], tools: Sequence[dict[str, Any]]
    ) -> "AIMessage":
        """One turn of a conversation, without inline reasoning. The caller runs its tool calls.

        Past `max_images`, the oldest are left out. Raises `ContextError` if the messages are too
        long, and `ReplyError` if the reply is cut off or withheld.
        """
        return self._turn(agent, messages, tools, brief=False)

    def _turn(
        self,
        agent: Agent,
        messages: Sequence["BaseMessage"],
        tools: Sequence[dict[str, Any]],
        brief: bool,
    ) -> "AIMessage":
        """A `brief` turn starts with little room, so a model that goes in circles ends soon."""

        def request() -> Request:
            limit = self._token_limits[agent]
            if brief and agent not in self._wordy:
                limit = min(limit, BRIEF_TOKENS)
            return Request(messages, limit, tools=tools).within(self._image_limits[agent])

        message, call = self._deliver(agent, request, "the oldest are left out")
        problem = refusal(message) or call.error
        self.record(call.model_copy(update={"error": problem and self._safe(problem)}))
        if problem:
            raise self._unusable(agent, problem, call)
        return spoken(message, self._without_secrets)

    def ask(
        self,
        agent: Agent,
        prompt_name: str,
        schema: type[Reply],
        images: Sequence[Image.Image] = (),
        **variables: Any,
    ) -> Reply:
        """A typed answer, repaired once if need be. The images shrink if the context is short."""
        from langchain_core.messages import AIMessage, HumanMessage

        question = Question(prompt_name, variables, tuple(images))
        repair: list[BaseMessage] = []
        shrinks = 0

        def request() -> Request:
            opening = HumanMessage(question.within(self._image_limits[agent]).content())
            limit = self._token_limits[agent]
            limit = max(limit >> shrinks, min(limit, LEAST_TOKENS))
            return Request([opening, *repair], limit, schema)

        with stage(f"Asking the {agent}'s model"):
            while True:
                try:
                    message, call = self._deliver(agent, request, "they are joined")
                except ContextError:
                    if shrinks == MAX_SHRINKS:
                        raise
                    question, shrinks = question.halved(), shrinks + 1
                    note(f"{self._who(agent)} has a short context, so the request is halved.")
                    continue
                try:
                    reply = read_reply(call.reply, schema, finished=not is_cut_off(message))
                except ValueError as error:
                    problem = refusal(message) or call.error or str(error)
                    problem = self._safe(problem)
                else:
                    self.record(call.model_copy(update={"error": None}))
                    return reply
                self.record(call.model_copy(update={"error": problem}))
                said = without_thought(call.reply)
                if repair and (part := salvage(said, schema, finished=not is_cut_off(message))):
                    note(f"{self._who(agent)} gave a reply that is used only in part: {problem}.")
                    return part
                if repair or refusal(message) or (is_cut_off(message) and not said):
                    raise self._unusable(agent, problem, call)
                again = render("repair", problem=problem, keys=list(schema.model_fields))
                repair = [AIMessage(said[:1000] or "(nothing)"), HumanMessage(again)]

    def _deliver(
        self, agent: Agent, request_now: Callable[[], Request], fewer_images: str
    ) -> tuple["AIMessage", ModelCall]:
        """Get any answer at all. Every attempt but the one that is returned is recorded."""
        backend, endpoint = self._backends[agent], self._endpoints.get(agent)
        retries, may_grow = 0, endpoint is not None
        while True:
            request = request_now()
            outcome, call = self._attempt(agent, request)
            if not isinstance(outcome, Failure):
                if is_cut_off(outcome):
                    limited = request.max_tokens if endpoint else None
                    call = call.model_copy(update={"error": _cut_off(outcome, limited)})
                if not (may_grow and wants_room(outcome) and self._grow(agent, request)):
                    return outcome, call
                self.record(call)
                continue
            self.record(call)
            limit = self._token_limits[agent]
            if limit > backend.max_tokens and _leaves_no_room(outcome):
                self._token_limits[agent], may_grow = max(limit // 2, backend.max_tokens), False
            elif endpoint and (name := endpoint.give_up_parameter(outcome, request)):
                note(f"{self._who(agent)} refuses {name}, so it is asked without.")
            elif outcome.kind == "passing" and retries < backend.retries:
                wait_s = min(FIRST_WAIT_S * 2**retries, MAX_WAIT_S)
                sleep(wait_s if outcome.wait_s is None else outcome.wait_s)
                retries += 1
            elif outcome.kind == "images" and (count := request.images) > 1:
                self._image_limits[agent] = min(outcome.image_limit or count // 2, count - 1)
                note(f"{self._who(agent)} takes fewer images, so {fewer_images}.")
            else:
                raise self._failed(agent, outcome, retries)

    def _grow(self, agent: Agent, request: Request) -> bool:
        """Give the model more room from now on, if there is any."""
        limit, known = self._token_limits[agent], agent in self._wordy
        self._wordy.add(agent)
        if request.max_tokens == BRIEF_TOKENS < limit and not known:
            return True
        more = min(limit * GROWTH, self.context_tokens(agent) // 2)
        if more > limit:
            self._token_limits[agent] = more
            note(f"{self._who(agent)} ran out of room, so it may use {more} tokens.")
        return more > limit

    def _attempt(self, agent: Agent, request: Request) -> tuple["AIMessage | Failure", ModelCall]:
        from langsmith import tracing_context

        call = ModelCall(
            agent=agent,
            backend=self.describe(agent),
            prompt=self._without_secrets(request.news),
            images=request.images,
        )
        started = perf_counter()
        outcome: AIMessage | Failure
        facts: dict[str, Any] = {}
        try:
            # A variable set for other work would send the prompt and its pictures to LangSmith.
            with tracing_context(enabled=False):
                outcome = self._invoke(agent, request)
        except BeatError:
            raise
        except Exception as error:  # Each provider has its own, and any of them may quote a key.
            failure = understand(error)
            outcome = replace(failure, cause=self._safe(failure.cause))
        else:
            usage: Mapping[str, Any] = outcome.usage_metadata or {}
            facts = {name: usage.get(name) for name in ("input_tokens", "output_tokens")}
            facts["reply"] = self._without_secrets(str(outcome.text))
            if request.was_cut(outcome, self._last.get(agent)):
                read = facts["input_tokens"]
                outcome = Failure("cut", f"the server cut the prompt to {read} tokens")
            else:
                self._last[agent] = replace(request, messages=list(request.messages)), outcome
        if isinstance(outcome, Failure):
            facts["error"] = outcome.cause
        return outcome, call.model_copy(update=facts | {"seconds": perf_counter() - started})

    def _invoke(self, agent: Agent, request: Request) -> "AIMessage":
        options: dict[str, Any]
        if agent in self._given:
            chat, options = self._given[agent], {}
        elif endpoint := self._endpoints.get(agent):
            chat, options = endpoint.chat, endpoint.options(request)
        else:
            from beat_trailer.agents.model.built_in import BuiltInChat

            chat = BuiltInChat()
            options = {"schema": request.schema, "max_tokens": request.max_tokens}
        bound = chat.bind_tools(request.tools) if request.tools else chat
        return bound.invoke(request.messages, **options)

    def _unusable(self, agent: Agent, problem: str, call: ModelCall) -> ReplyError:
        cause = self._safe(problem)
        return ReplyError(f"{self._who(agent)} gave no usable reply: {cause}.", cause, call.reply)

    def _failed(self, agent: Agent, failure: Failure, retries: int) -> ModelError:
        tries = f" {retries + 1} times" if retries else ""
        advice = f"; {ADVICE[failure.kind]}" if failure.kind in ADVICE else ""
        cause = f"failed{tries} ({failure.cause}){advice}"
        return failure.error(f"{self._who(agent)} {cause}.", f"it {cause}")

    def _safe(self, problem: str) -> str:
        """Short, on one line and with no key, to be shown and stored."""
        return " ".join(without_keys(problem, self._keys()).split())[:400].rstrip(".")

    def _without_secrets(self, text: str) -> str:
        """Hiding a short placeholder key, such as "none", would garble prompts and replies."""
        return without_keys(text, [key for key in self._keys() if len(key) >= 8])

    def _keys(self) -> set[str]:
        held = [value for chat in self._given.values() for value in vars(chat).values()]
        held += [backend.api_key for backend in self._backends.values()]
        held += [endpoint.key for endpoint in self._endpoints.values()]
        return {key.get_secret_value() for key in held if isinstance(key, SecretStr) and key}

    def _who(self, agent: Agent) -> str:
        return f"The {agent}'s model, {self.describe(agent)},"


def _cut_off(message: "AIMessage", limit: int | None) -> str:
    where = f"max_tokens, which is {limit}" if limit else "its limit of tokens"
    silent = not without_thought(str(message.text))
    return f"it was cut off at {where}" + (", before it had begun to answer" if silent else "")


def _leaves_no_room(failure: Failure) -> bool:
    """Whether a lower limit on the reply may mend this."""
    return failure.kind == "context" or (failure.status == 400 and "_tokens" in failure.cause)
