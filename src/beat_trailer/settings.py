"""Settings: arguments win over `BEAT_*` variables, which win over `beat.toml`."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, Self, get_args
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)

from beat_trailer.errors import InputError
from beat_trailer.progress import note

Agent = Literal["parser", "writer", "critic"]
AGENTS: tuple[Agent, ...] = get_args(Agent)

Layer = dict[str, Any]
"""The settings of one source, not yet checked."""
PLACE = ("model", "base_url", "api_key")

APP = "beat-trailer"
BUILT_IN = "built-in"
BUILT_IN_REPO = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
BUILT_IN_NAMES = (BUILT_IN, BUILT_IN_REPO)
OPENAI_URL = "https://api.openai.com/v1"
LOOPBACK = re.compile(r"(?i)https?://(localhost|127(\.\d+){3}|\[::1]|0\.0\.0\.0)(:\d+)?(/|$)")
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
    """Of a reply, with any reasoning that comes before it."""

    @property
    def in_process(self) -> bool:
        return self.base_url is None and self.model in BUILT_IN_NAMES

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
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("give the address alone, and any secret as api_key")
        return url.rstrip("/")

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

    @property
    def cache_dir(self) -> Path:
        return self.home / "cache" if self.home else platformdirs.user_cache_path(APP)

    @property
    def runs_dir(self) -> Path:
        return self.home / "runs" if self.home else platformdirs.user_data_path(APP) / "runs"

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


def settings_file() -> Path | None:
    """The working folder's `beat.toml`, or else the user's."""
    places = (Path("beat.toml").absolute(), platformdirs.user_config_path(APP) / "beat.toml")
    return next((path for path in places if path.is_file()), None)


def load_settings(**overrides: Any) -> Settings:
    """An override of None counts as not given, as from a flag that was left out."""
    given = {name: value for name, value in overrides.items() if value is not None}
    # The causes are dropped from these errors because they hold the input, which may be a key.
    try:
        path = settings_file()
        in_file = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}
        return Settings.model_validate(_over(_over(in_file, _variables()), given))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise InputError(f"There is no setting called {name}.") from None
        cause = first["msg"].removeprefix("Value error, ")
        what = f"setting {name}" if name else "settings"
        raise InputError(f"The {what} cannot be used: {cause[0].lower()}{cause[1:]}.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
        raise InputError(f"{settings_file()} cannot be read as TOML: {error}.") from None


def _variables() -> Layer:
    layer: Layer = {}
    for variable, value in os.environ.items():
        if value and variable.startswith("BEAT_"):
            agent, _, own = (name := variable.removeprefix("BEAT_").lower()).partition("_")
            if agent in AGENTS and own:
                layer.setdefault(agent, {})[own] = value
            elif name in Settings.model_fields and name not in AGENTS:
                layer[name] = value
    return layer


def _over(lower: Layer, upper: Layer) -> Layer:
    """A model or server that `upper` names replaces the agents' own, but for those kept local."""
    merged, agents = lower | upper, _agents(lower)
    if upper.get("model") in BUILT_IN_NAMES and "base_url" not in upper:
        merged.pop("base_url", None)
    if "base_url" in upper and "api_key" not in upper:
        sharing = [lower, *(lower | own for own in agents.values() if "base_url" not in own)]
        if set(map(_server, sharing)) - {None, _server(upper)}:
            _withhold_key(merged)
    for agent, below in agents.items():
        if not isinstance(above := upper.get(agent, {}), dict):
            continue
        if _is_local(below) or not upper.keys() & {"model", "base_url"}:
            merged[agent] = _over(below, above)
            continue
        merged[agent] = {name: value for name, value in below.items() if name not in PLACE} | above
        if _server(below) and "base_url" not in above:
            _withhold_key(merged[agent])
    return merged


def _is_local(layer: Layer) -> bool:
    return layer.get("model") in BUILT_IN_NAMES or bool(LOOPBACK.match(_server(layer) or ""))


def _agents(layer: Layer) -> dict[str, Layer]:
    return {agent: own for agent in AGENTS if isinstance(own := layer.get(agent), dict)}


def _withhold_key(layer: Layer) -> None:
    if layer.pop("api_key", None):
        note("An api_key that was set for another server is not sent to this one.")


def _server(layer: Layer) -> str | None:
    implied = OPENAI_URL if OPENAI_NAME.match(str(layer.get("model"))) else ""
    return str(layer.get("base_url", implied)).rstrip("/") or None
