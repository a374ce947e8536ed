"""`ctxd run` is never worse than the bare command."""

import io
import os
import signal
import subprocess
import sys

import pytest

from ctxd.captures.intake import Intake
from tests.captures.test_redaction import PASSWORD, TOKEN, assert_nowhere
from tests.support import eventually
from tests.support.cli import CTXD

PYTHON = (sys.executable, "-c")
LONG = f"for n in range(30_000): print('line', n)\nprint('{TOKEN}'); raise SystemExit(3)"
LONG_OUTPUT = "".join(f"line {n}\n" for n in range(30_000)) + "[REDACTED]\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@posix
def test_a_disk_that_fills_half_way_loses_no_output(tree):
    import resource

    done = subprocess.run(
        [*CTXD, "run", "--", *PYTHON, LONG],
        cwd=tree.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        check=False,
    )
    assert (done.returncode, done.stdout) == (3, LONG_OUTPUT)
    assert "The output was not kept" in done.stderr


@pytest.mark.parametrize(
    "output",
    [
        "id;password;note\n\n" + f"7;{PASSWORD};a, b\n8;;  c\n" * 400,
        '{\n  "items": [\n' + f'    {{"password": "{PASSWORD}"}},\n' * 400 + "    1\n  ]\n}\n",
        f"id\tpassword\n7\t{PASSWORD}\n8\t\n",
    ],
    ids=["csv", "json", "small"],
)
def test_with_nowhere_to_write_data_keeps_its_layout_and_loses_its_secrets(
    memory, tmp_path, monkeypatch, output
):
    (tmp_path / "output").write_text(output)
    monkeypatch.setenv("CTXD_HOME", str(tmp_path / "output" / "home"))
    program = f"print(open({str(tmp_path / 'output')!r}).read(), end='')"
    captured = Intake(memory).run([*PYTHON, program])
    assert (captured.id, captured.status) == ("", 0)
    assert captured.text == output.replace(PASSWORD, "[REDACTED]")


def test_a_small_table_with_a_secret_keeps_its_delimiter(memory):
    stream = io.BytesIO(f"id;password\n7;{PASSWORD}\n".encode())
    assert Intake(memory).stream(stream, "a.csv").text == "id;password\n7;[REDACTED]\n"


def test_it_runs_in_the_home_folder(cli, tmp_path, ctxd_home):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    done = cli("run", "--", *PYTHON, LONG, cwd=tmp_path, env=home, status=3)
    assert done.stdout == LONG_OUTPUT
    assert "too wide" in done.stderr
    assert_nowhere(ctxd_home)


@pytest.mark.parametrize("config", ["exclude = [", "[redact]\npatterns = ['(']"])
def test_with_broken_settings_it_runs_and_keeps_nothing(cli, tree, ctxd_home, config):
    (tree.root / ".mcpconfig").write_text(config)
    ctxd_home.mkdir(exist_ok=True)
    (ctxd_home / "config.toml").write_text("[redact]\npatterns = ['ACME-\\d+']")
    done = cli("run", "--", *PYTHON, f"print('ACME-12', '{TOKEN}')")
    assert done.stdout == "[REDACTED] [REDACTED]\n"
    assert "were not applied" in done.stderr
    assert not list(ctxd_home.rglob("*.db"))


def started(tree, program, **options):
    command = [*CTXD, "run", "--", *PYTHON, program]
    run = subprocess.Popen(command, cwd=tree.root, stdout=subprocess.PIPE, text=True, **options)
    eventually((tree.root / "up").exists)
    return run


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_to_ctxd_alone_ends_the_command_and_what_came_is_shown(tree, name):
    number = getattr(signal, name)
    program = (
        f"import signal, time; signal.signal({number}, signal.SIG_DFL); "
        "print('so far', flush=True); open('up', 'w'); time.sleep(99)"
    )
    with started(tree, program, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as run:
        run.send_signal(number)
        assert run.communicate()[0] == "so far\n"
    assert run.returncode == (-number if name == "SIGINT" else 128 + number)


@posix
def test_a_signal_to_the_whole_group_reaches_the_command_once(tree):
    program = (
        "import signal, time; signal.signal(signal.SIGTERM, lambda *_: print('got it')); "
        "open('up', 'w'); time.sleep(1.5)"
    )
    with started(tree, program, start_new_session=True) as run:
        os.killpg(run.pid, signal.SIGTERM)
        assert run.communicate()[0] == "got it\n"
    assert run.returncode == 0


@posix
def test_the_command_inherits_nohup_and_open_files(tree):
    reader, writer = os.pipe()
    os.write(writer, b"passed on")
    program = (
        f"import os, signal; print(signal.getsignal(signal.SIGHUP).name, os.read({reader}, 99)); "
        "open('up', 'w')"
    )

    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with started(tree, program, pass_fds=[reader], preexec_fn=nohup) as run:
        assert run.communicate()[0] == "SIG_IGN b'passed on'\n"
    os.close(reader)
    os.close(writer)


def test_a_child_left_running_does_not_hold_run_up_and_can_go_on_writing(cli, tree):
    server = (
        "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\n"
        "print('x' * 500_000, flush=True); open('alive', 'w')"
    )
    program = f"import subprocess as s, sys; s.Popen([sys.executable, '-c', {server!r}]); print(1)"
    try:
        done = cli("run", "--", *PYTHON, program)
    finally:
        (tree.root / "go").touch()
    assert done.stdout == "1\n"
    assert "left a process running" in done.stderr
    eventually((tree.root / "alive").exists)
