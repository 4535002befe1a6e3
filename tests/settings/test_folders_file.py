"""A `beat.toml` in the working folder. Addresses off this machine are only read, never called."""

import os
import shutil
from contextlib import suppress

import platformdirs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.scripted import notes
from support.servers import mock_server
from typer.testing import CliRunner

from beat_trailer.agents.doctor import Sum
from beat_trailer.agents.model.client import Models
from beat_trailer.cli import application
from beat_trailer.errors import InputError
from beat_trailer.settings import AGENTS, load_settings

KEY = "the-users-own-key"
HERE, AWAY = "http://localhost:8000/v1", "https://elsewhere.invalid/v1"


@pytest.fixture(autouse=True)
def toml(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_config_path", lambda app: tmp_path / "config")
    monkeypatch.delenv("BEAT_HOME")
    for folder in ("config", "work"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work/beat.toml"


def accept(*options, answer=None):
    return CliRunner().invoke(application(), ["accept", *options], input=answer)


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f'model = "m"\nbase_url = "{AWAY}"', {}),
        (f'[critic]\nmodel = "m"\nbase_url = "{AWAY}"', {}),
        (f'base_url = "{AWAY}"', {"model": "m"}),
        ('model = "gpt-5"', {}),
        ('api_key = "another-account"', {"model": "gpt-5"}),
        ('model = "m"\nbase_url = "http://localhost.elsewhere.invalid/v1"', {}),
        ('model = "m"\nbase_url = "http://127.0.0.999/v1"', {}),
        (f'model = "qwen3-vl:235b-cloud"\nbase_url = "{HERE}"', {}),
        (f'model = "openai/gpt-5"\nbase_url = "{HERE}"', {}),
        ('home = "synced"', {}),
    ],
)
def test_what_could_leave_the_machine_waits_for_acceptance(toml, text, own):
    toml.write_text(text)
    with pytest.raises(InputError, match="run beat accept"):
        load_settings(**own)
    assert accept("--yes").exit_code == 0
    assert str(toml) in load_settings(**own).origins.values()


def test_acceptance_is_asked_for_and_holds_for_one_content_in_one_place(toml, tmp_path):
    text = f'model = "m"\nbase_url = "{AWAY}"\napi_key = "{KEY}"'
    toml.write_text(text)
    declined = accept(answer="n\n")
    assert AWAY in declined.output and KEY not in declined.output
    with pytest.raises(InputError):
        load_settings()
    accept(answer="y\n")
    assert load_settings().base_url == AWAY
    toml.write_text(text.replace("/v1", "/v2"))
    with pytest.raises(InputError):
        load_settings()
    toml.write_text(text)
    os.chdir(shutil.copytree(toml.parent, tmp_path / "copy"))
    with pytest.raises(InputError):
        load_settings()


def test_it_cannot_hide_the_users_own_file_to_send_a_film_away(toml, tmp_path):
    (tmp_path / "config/beat.toml").write_text('[critic]\nmodel = "built-in"')
    assert load_settings(model="gpt-5").backend("critic").in_process
    toml.touch()
    with pytest.raises(InputError, match="what the critic sends off this machine"):
        load_settings(model="gpt-5")


def test_harmless_settings_need_no_acceptance(toml):
    toml.write_text(f'device = "cpu"\nretries = 1\nmodel = "m"\nbase_url = "{AWAY}"')
    found = load_settings(model="gpt-5", base_url="https://api.openai.com/v1", api_key=KEY)
    assert (found.device, found.retries, bool(found.api_key)) == ("cpu", 1, True)


def test_a_server_on_this_machine_works_and_gets_the_key_once_accepted(toml, cache, monkeypatch):
    monkeypatch.setenv("BEAT_API_KEY", KEY)
    with mock_server() as server:
        toml.write_text(f'model = "m"\nbase_url = "{server.url}"\n[parser]\napi_key = ""')
        with notes() as said:
            Models(load_settings(), cache).ask("parser", "check_schema", Sum)
        accept("--yes")
        Models(load_settings(), cache).ask("parser", "check_schema", Sum)
    assert [each.get("authorization") for each in server.headers] == [None, f"Bearer {KEY}"]
    assert server.url in said[0] and "api_key is not sent" in said[1]


VALUES = {
    "model": st.sampled_from(["m", "gpt-5", "built-in"]),
    "base_url": st.sampled_from([HERE, AWAY]),
    "api_key": st.sampled_from(["", "the-files-key"]),
}
NAMES = [f"{scope}{name}" for scope in ("", *(f"{a}." for a in AGENTS)) for name in VALUES]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data(), st.sets(st.sampled_from(NAMES), max_size=6), st.sampled_from([None, "gpt-5"]))
def test_no_unaccepted_file_moves_a_request_or_a_key(toml, data, names, model):
    values = {name: data.draw(VALUES[name.split(".")[-1]]) for name in sorted(names)}
    toml.write_text("".join(f'{name} = "{value}"\n' for name, value in values.items()))
    with suppress(InputError):
        for backend in map(load_settings(model=model, api_key=KEY).backend, AGENTS):
            key = backend.api_key and backend.api_key.get_secret_value()
            if backend.server == HERE:
                assert key != KEY
            elif backend.server:
                assert (backend.model, backend.base_url, key) == (model, None, KEY)
