"""What can be set, and which values are allowed."""

import re
from pathlib import Path
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    SecretStr,
    field_validator,
    model_validator,
)

Agent = Literal["parser", "writer", "critic"]
AGENTS: tuple[Agent, ...] = get_args(Agent)

APP = "beat-trailer"
BUILT_IN = "built-in"
BUILT_IN_REPO = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
BUILT_IN_NAMES = (BUILT_IN, BUILT_IN_REPO)
OPENAI_URL = "https://api.openai.com/v1"
OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
LOOPBACK = re.compile(
    rf"(?i)https?://(localhost|127(\.{OCTET}){{3}}|\[::1]|0\.0\.0\.0)(:\d+)?([/?]|$)"
)
API_VERSION = re.compile(r"api-version=(\d{4}-\d\d-\d\d(-preview)?|preview|latest|v\d)")
"""The one query that an address may have, which Azure needs."""
OPENAI_NAME = re.compile(r"gpt-(?!oss)|chatgpt-|o\d|ft:")


class Backend(BaseModel):
    """A language model and where it runs. With no `base_url`: OpenAI, or the built-in model."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )

    model: str | None = Field(None, min_length=1)
    base_url: str | None = None
    api_key: SecretStr | None = None
    timeout_s: float = Field(120, gt=0)
    retries: int = Field(3, ge=0, le=10)
    max_images: int = Field(8, ge=1)
    max_tokens: int = Field(2048, ge=1)
    """Of a reply, with any reasoning before it. A model that needs more is given more."""
    context_tokens: int = Field(32768, ge=2048)
    """What the model can hold at once, its reply included."""

    @property
    def in_process(self) -> bool:
        return self.base_url is None and self.model in BUILT_IN_NAMES

    @property
    def server(self) -> str | None:
        """The address that requests go to, or None if there are none."""
        return self.base_url or (OPENAI_URL if self.model and not self.in_process else None)

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        """The address is shown and stored, so it must have no room for a secret."""
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not re.fullmatch(r"[!-~]+", url):
            raise ValueError("give an address such as http://localhost:8000/v1")
        address, _, query = url.partition("?")
        if "@" in parts.netloc or "#" in url or (query and not API_VERSION.fullmatch(query)):
            raise ValueError(
                "give the address alone or with api-version, and any secret as api_key"
            )
        return address.rstrip("/") + (f"?{query}" if query else "")

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        """An HTTP library would quote a malformed key in its error."""
        text = key.get_secret_value().strip() if key else ""
        if not re.fullmatch(r"[!-~]*", text):
            raise ValueError("a key has no spaces, line breaks or letters outside ASCII")
        return SecretStr(text) if text else None


class Settings(Backend):
    """The fields of `Backend` serve every agent; `parser`, `writer` and `critic` override them."""

    home: Path | None = None
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    parser: Backend | None = None
    writer: Backend | None = None
    critic: Backend | None = None
    _origins: dict[str, str] = PrivateAttr(default_factory=dict)

    @property
    def origins(self) -> dict[str, str]:
        """Where each setting that `load_settings` found came from, by names like `critic.model`."""
        return self._origins

    @property
    def cache_dir(self) -> Path:
        return self.home / "cache" if self.home else platformdirs.user_cache_path(APP)

    @property
    def runs_dir(self) -> Path:
        return self.home / "runs" if self.home else platformdirs.user_data_path(APP) / "runs"

    @property
    def names_dir(self) -> Path:
        return self.runs_dir.with_name("names")

    def backend(self, agent: Agent) -> Backend:
        """The agent's own settings over the shared ones. Its `model` is None if none is named."""
        own: Backend = getattr(self, agent) or Backend()
        fields = {name: getattr(self, name) for name in Backend.model_fields}
        if own.in_process or own.base_url not in (None, self.base_url):
            # A key belongs to one server, and never follows an agent to another.
            fields |= {"base_url": None, "api_key": None}
        return Backend(**fields | own.model_dump(exclude_unset=True, exclude_none=True))

    @field_validator("home")
    @classmethod
    def _folder(cls, home: Path | None) -> Path | None:
        if home is None:
            return None
        home = home.expanduser().absolute()
        if home.is_file():
            raise ValueError(f"{home} is a file, not a folder")
        return home

    @model_validator(mode="after")
    def _each_model_has_a_place(self) -> Self:
        for backend in map(self.backend, AGENTS):
            if backend.base_url and not backend.model:
                raise ValueError(f"name the model that {backend.base_url} serves")
            # A forgotten address must not send a film to OpenAI.
            placed = backend.base_url or backend.in_process
            if backend.model and not placed and not OPENAI_NAME.match(backend.model):
                raise ValueError(
                    f'the model is neither OpenAI\'s nor "{BUILT_IN}", so give its base_url'
                )
        return self
