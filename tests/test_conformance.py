import json
import os
import select
import sys
import threading
import time
from types import SimpleNamespace
from xml.etree import ElementTree

import make_vectors
import pytest
from helpers import COMMAND, NEVER
from wrong import Implementation

import logreg_ref as lr
from logreg_ref import reference
from logreg_ref.conformance import assert_conforms, check
from logreg_ref.conformance.mistakes import ADVICE
from logreg_ref.conformance.process import Process

COMBINATIONS = [
    ("intercept-unpenalized", "tie-to-zero"),
    ("intercept-unpenalized", "c-for-lambda"),
    ("intercept-unpenalized", "mean-loss", "standardized"),
    ("intercept-unpenalized", "stopped-early"),
    ("intercept-unpenalized", "l1-penalty"),
    ("intercept-unpenalized", "single-precision"),
    ("mean-loss", "lambda-doubled"),
    ("labels-swapped", "overflow"),
]
UNNAMED = ["tripled", "a-little-off", "class-weights", "last-row-lost", "probit", "threshold"]
UNNAMED += ["centred", "rescaled", "rounded", "shifted"]


def python(script):
    return [sys.executable, "-c", script]


def test_the_vectors_are_current():
    assert make_vectors.TARGET.read_text(encoding="utf-8") == make_vectors.text()


@pytest.mark.parametrize("profile", ["core", "hard", "float32"])
def test_our_backends_pass_through_the_protocol(cli, backend, profile):
    serve = [*COMMAND, "serve", "--backend", backend]
    result = cli("check", "--json", "--profile", profile, "--timeout", NEVER, "--", *serve)
    report = json.loads(result.stdout)
    assert (result.returncode, report["conforms"], report["diagnoses"]) == (0, True, [])
    assert report["passed"] == len(report["cases"]) >= 30


def test_a_module_or_an_object_passes():
    assert_conforms(reference, "hard")
    assert_conforms(Implementation())
    assert_conforms(Implementation("single-precision"), "float32")


@pytest.mark.parametrize("faults", [(name,) for name in ADVICE] + COMBINATIONS, ids="+".join)
def test_each_mistake_gets_exactly_its_name(faults):
    verdict = check(Implementation(*faults))
    assert (verdict.conforms, set(verdict.diagnoses), verdict.unexplained) == (
        False,
        set(faults),
        [],
    )


@pytest.mark.parametrize(
    "name",
    sorted(set(ADVICE) - {"tie-to-zero", "overflow", "probability-clipped", "single-precision"}),
)
def test_the_fit_alone_is_enough_to_name_a_mistake(name):
    assert check(SimpleNamespace(fit=Implementation(name).fit)).diagnoses == [name]


def test_unfinished_gradient_descent_stopped_early():
    assert check(Implementation("slow-descent")).diagnoses == ["stopped-early"]


@pytest.mark.parametrize("fault", UNNAMED)
def test_what_matches_nothing_is_unexplained(fault):
    verdict = check(Implementation(fault))
    assert (verdict.conforms, verdict.diagnoses) == (False, [])
    assert verdict.unexplained
    assert "unexplained" in verdict.text()


def test_a_failure_shows_what_is_needed_to_fix_it():
    with pytest.raises(AssertionError) as caught:
        assert_conforms(Implementation("lambda-doubled"))
    for words in ["Smallest failing case: objective/one-row", "expected", "got", "correct digits"]:
        assert words in str(caught.value)


def test_unsupported_is_untested_and_nothing_tested_fails():
    some = check(SimpleNamespace(objective=lr.objective))
    assert (some.conforms, some.counts["passed"]) == (True, 6)
    nothing = check(
        python("import sys\nfor _ in sys.stdin: print('{\"unsupported\": true}', flush=True)"),
        timeout=NEVER,
    )
    assert not nothing
    assert "nothing was tested" in nothing.text()
    assert ElementTree.fromstring(nothing.junit()).get("failures") == "1"


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("import time; time.sleep(9999)", "timeout", "no reply within"),
        ("raise SystemExit('the reason')", "crash", "status 1 | the reason"),
        ("while True: print('x' * 9999, end='')", "garbled", "a line of over"),
        ("while True: print('\\x1b[2Jhello')", "garbled", "not JSON"),
        ("while True: print('[1]')", "garbled", "not a JSON object"),
        ('while True: print(\'{"value": [[]], "w": 1}\')', "garbled", "the reply"),
        ('while True: print(\'{"error": "\\\\u0000no"}\')', "error", "no"),
        ("import sys\nwhile True: sys.stderr.write('x' * 9999)", "timeout", "no reply"),
    ],
)
def test_a_broken_candidate_gets_a_verdict_for_each_case(script, status, words):
    verdict = check(python(script), timeout=0.5 if status == "timeout" else NEVER)
    assert not verdict.conforms
    assert {result.status for result in verdict.results} == {status}
    assert words in verdict.results[0].detail
    assert "\x1b" not in verdict.text()
    assert ElementTree.fromstring(verdict.junit()).get("failures") == str(len(verdict.results))
    assert json.loads(verdict.json())["diagnoses"] == []


def test_a_hung_candidate_and_its_children_are_ended(tmp_path, monkeypatch):
    def start_and_wait_for_its_child(self):
        child = start(self)
        assert child.stdout.readline() == b"ready\n"
        return child

    fifo = tmp_path / "fifo"  # it reaches its end once no process holds it open
    os.mkfifo(fifo)
    reader, start = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), Process.start
    monkeypatch.setattr(Process, "start", start_and_wait_for_its_child)
    script = f"exec 3>'{fifo}'; sleep 9999 & echo here >&3; echo ready; sleep 9999"
    check(["sh", "-c", script], timeout=0.1)
    said = b""
    while select.select([reader], [], [], NEVER)[0] and (more := os.read(reader, 100)):
        said += more
    assert said.startswith(b"here") and os.read(reader, 1) == b""
    os.close(reader)


def test_a_hung_object_is_ended():
    def spin(*_):
        while True:
            time.sleep(0.01)

    before = set(threading.enumerate())
    verdict = check(SimpleNamespace(fit=spin), timeout=0.3)
    assert {r.status for r in verdict.failures} == {"timeout"}
    for thread in set(threading.enumerate()) - before:
        thread.join(NEVER)
        assert not thread.is_alive()


def test_known_failures_pass_and_stale_ones_fail(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("\ufeff# ties\r\npredict/tie\npredict/all-zero  # too\nfit/years\n", "utf-8")
    assert check(Implementation("tie-to-zero"), known_failures=known)
    mended = check(Implementation(), known_failures=known)
    assert (mended.conforms, mended.stale) == (False, ["predict/all-zero", "predict/tie"])


def test_the_command(cli, tmp_path):
    (tmp_path / "mine.py").write_text("print('noise')\ndef predict(w, b, X): return [0] * len(X)")
    result = cli("check", "--junit", "out.xml", "--", *COMMAND, "serve", "mine")
    assert (result.returncode, result.stdout[:16]) == (1, "DOES NOT CONFORM")
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("failures") == "6"
    result = cli("check", "--", "no-such-program")
    assert (result.returncode, "cannot start" in result.stderr) == (2, True)
