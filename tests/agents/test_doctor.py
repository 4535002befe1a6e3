from support.scripted import Script, ToolChat, make_models
from support.servers import HttpFault, mock_server

from beat_trailer.agents import doctor
from beat_trailer.agents.doctor import diagnose


def checks(cache, script=None, **settings):
    models, _ = make_models(cache, script, **settings)
    return {check.name: check for check in diagnose(models.settings, models)}


def failures(found):
    return {name: check.detail for name, check in found.items() if not check.ok}


def test_a_plain_install_is_well_and_a_missing_model_is_only_reported(cache, monkeypatch):
    monkeypatch.setattr(doctor, "downloaded_folder", lambda repo: None)
    found = checks(cache)
    assert not failures(found)
    assert "ffmpeg version" in found["FFmpeg"].detail
    assert "not downloaded" in found["Picture model"].detail
    assert "nothing leaves this machine" in found["Backend"].detail


def test_a_missing_filter_or_program_is_named(cache, monkeypatch, tmp_path):
    monkeypatch.setitem(doctor.NEEDED, "filters", "scale unheard_of")
    assert checks(cache)["FFmpeg"].detail.endswith("lacks unheard_of")
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(tmp_path / "absent"))
    assert "cannot be run" in failures(checks(cache))["FFmpeg"]


def test_each_backend_is_checked_once_for_what_its_agents_need(cache):
    with mock_server() as good, mock_server(faults=[HttpFault(401, "Unauthorized")]) as locked:
        found = checks(cache, **good.settings, parser=locked.settings)
    assert list(failures(found)) == ["Backend for parser: reachable"]
    assert found["Backend for writer, critic: sees images"].ok
    assert len(good.requests) == 5


def test_schema_tools_and_sight_are_judged_apart_and_afresh(cache):
    def answers(found):
        return [c.detail[:3] for name, c in found.items() if name.endswith(("tools", "images"))]

    with mock_server(script=Script(check_schema=["Five"] * 2)) as server:
        found = checks(cache, **server.settings)
        [name] = failures(found)
        assert name.endswith("keeps to a schema")
        assert answers(found) == ["yes", "yes"]
        server.chat = ToolChat(weak=True)
        assert answers(checks(cache, **server.settings)) == ["no,", "yes"]
        server.chat = ToolChat(blind=True)
        assert answers(checks(cache, **server.settings)) == ["yes", "no,"]
        assert not make_models(cache, **server.settings)[0].abilities("critic").sight


def test_each_setting_is_shown_with_its_source_and_no_key(cache, monkeypatch):
    monkeypatch.setenv("BEAT_CRITIC_RETRIES", "1")
    with mock_server() as server:
        found = checks(cache, **server.settings, api_key="never-to-be-shown")
    assert found["Setting critic.retries"].detail == "1, from a variable"
    assert found["Setting model"].detail == f"{server.model}, from an argument"
    assert found["Settings for writer"].detail == f"{server.model} at {server.url}, with a key"
    assert "never-to-be-shown" not in str(found)
