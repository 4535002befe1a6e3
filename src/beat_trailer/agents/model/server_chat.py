"""LangChain's client for OpenAI, with what other servers need of a conversation with tools."""

from typing import Any

from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI

OF_TURN = ("reasoning_content", "reasoning_details")
OF_CALL = "extra_content"
"""DeepSeek, OpenRouter and Gemini want a turn's reasoning back with its tool calls."""


class ServerChat(ChatOpenAI):
    def _create_chat_result(self, response: Any, generation_info: Any = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        body = response if isinstance(response, dict) else response.model_dump(warnings=False)
        turn = body["choices"][0]["message"]
        if calls := turn.get("tool_calls"):
            kept = {name: turn[name] for name in OF_TURN if turn.get(name) is not None}
            extras = {call.get("id"): call[OF_CALL] for call in calls if OF_CALL in call}
            result.generations[0].message.additional_kwargs |= kept | {OF_CALL: extras}
        return result

    def _get_request_payload(self, input_: Any, **options: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, **options)
        messages = self._convert_input(input_).to_messages()
        for message, turn in zip(messages, payload["messages"], strict=True):
            kept = message.additional_kwargs
            turn.update({name: kept[name] for name in OF_TURN if name in kept})
            broken = {call["id"] for call in getattr(message, "invalid_tool_calls", ())}
            for call in turn.get("tool_calls", ()):
                if call["id"] in kept.get(OF_CALL, ()):
                    call[OF_CALL] = kept[OF_CALL][call["id"]]
                if call["id"] in broken:  # Ollama and llama.cpp refuse a history that is not JSON.
                    call["function"]["arguments"] = "{}"
        return payload
