"""The user's thread limits hold, and are as they were afterwards. Events order every test."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import dask.array as da
import pytest
from helpers import NEVER, theta
from test_arrays import labels, normal
from threadpoolctl import ThreadpoolController, threadpool_limits

import logreg_ref as lr
from logreg_ref.numpy_backend.passes import blas, threads

X = normal(80_000, 20)
Y = labels(X)


def blas_threads():
    return {info["num_threads"] for info in ThreadpoolController().select(user_api="blas").info()}


def elsewhere(function):
    with ThreadPoolExecutor(1) as other:
        return other.submit(function).result()


@pytest.fixture(autouse=True)
def three_threads():
    """BLAS at three threads on any machine, with no thread owning that setting."""
    with blas.owning_nothing_afterwards():
        limiter = threadpool_limits(3, "blas")
    assert blas_threads() == {3}
    yield
    with blas.owning_nothing_afterwards():
        limiter.restore_original_limits()


def test_results_repeat_exactly_with_any_number_of_threads():
    first = theta(lr.fit(X, Y))
    for limit in (1, 2, 5):
        with threadpool_limits(limit):
            assert theta(lr.fit(X, Y)) == first
            assert blas_threads() == {limit}


def test_fits_in_a_pool_agree_and_leave_blas_as_it_was():
    first = theta(lr.fit(X, Y))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: theta(lr.fit(X, Y)), range(8))) == [first] * 8
        assert blas_threads() == {3}


def test_the_last_team_to_leave_restores_blas_though_another_lowered_it():
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        early = first.submit(threads.Team().__enter__).result()
        late = second.submit(threads.Team().__enter__).result()
        assert (early.size, late.size) == (3, 3)
        first.submit(early.__exit__).result()
        assert blas_threads() == {1}
        second.submit(late.__exit__).result()
        assert blas_threads() == {3}


def test_dask_prediction_leaves_blas_as_it_was():
    model = lr.fit(X, Y)
    chunked = da.from_array(X, (20_000, -1))
    assert (model.predict(chunked).compute(num_workers=4) == model.predict(X)).all()
    assert blas_threads() == {3}


def test_after_a_fit_another_thread_can_set_a_limit():
    def limited_fit():
        with threadpool_limits(1), threads.Team() as team:
            return blas_threads(), team.size, theta(lr.fit(X, Y))

    first = theta(lr.fit(X, Y))
    assert elsewhere(limited_fit) == ({1}, 1, first)
    assert blas_threads() == {3}


@pytest.mark.parametrize("limit", [1, 2])
def test_a_limit_set_in_one_thread_binds_a_fit_in_another(limit):
    def threads_in_use():
        with threads.Team() as team:
            return team.size * max(blas_threads())

    with threadpool_limits(limit):
        assert elsewhere(threads_in_use) == limit
        assert blas_threads() == {limit}


def test_a_callback_runs_under_the_users_settings():
    seen = []
    model = lr.fit(X, Y, callback=lambda _: seen.append(blas_threads()))
    assert seen == [{3}] * model.report.iterations
    assert theta(model) == theta(lr.fit(X, Y))


def workers(size):
    """The thread of each of `size` tasks that can only finish together."""
    together = threading.Barrier(size, timeout=NEVER)

    def task(_):
        together.wait()
        return [(threading.get_ident(), [library.threads() for library in blas.libraries()])]

    return dict(threads.fold(task, size, list.__add__))


def test_a_pass_uses_the_threads_that_blas_was_allowed():
    with threads.Team():
        assert len(workers(3)) == 3
        assert len(threads.fold(lambda _: {threading.get_ident()}, 50, set.union)) <= 3


class PerThreadBlas(threading.local):
    """A controller for a BLAS like MKL, where each thread has its own limit."""

    num_threads = 4

    def set_num_threads(self, count):
        self.num_threads = count


def test_limits_that_are_per_thread(monkeypatch):
    def own_limit():
        controller.set_num_threads(2)
        with threads.Team() as team:
            inside = team.size, controller.num_threads
        return inside, controller.num_threads

    controller = PerThreadBlas()
    library = blas.Library(controller)
    monkeypatch.setattr(blas, "libraries", lambda: [library])
    with threads.Team():
        assert list(workers(4).values()) == [[1]] * 4
        assert elsewhere(own_limit) == ((2, 1), 2)
        assert controller.num_threads == 1
    assert (library.scope, controller.num_threads) == (blas.Scope.THREAD, 4)


@pytest.mark.parametrize(
    ("name", "value", "size"),
    [
        ("OMP_NUM_THREADS", "1", 1),
        ("OMP_NUM_THREADS", "2,8", 2),
        ("OMP_NUM_THREADS", "many", 6),
        ("VECLIB_MAXIMUM_THREADS", "3", 3),
    ],
)
def test_the_environment_limits_a_blas_that_cannot_be_seen(monkeypatch, name, value, size):
    system = SimpleNamespace(environ={name: value}, sched_getaffinity=lambda _: range(6))
    monkeypatch.setattr(blas, "os", system)
    monkeypatch.setattr(blas, "libraries", list)
    with threads.Team() as team:
        assert team.size == size


def test_ctrl_c_stops_a_pass_and_restores_blas(monkeypatch):
    caller, started = threading.get_ident(), []
    cancelled, cancel = threading.Event(), threads.OrderedFold.cancel

    def task(index):
        started.append(index)
        if threading.get_ident() == caller:
            raise KeyboardInterrupt
        return cancelled.wait(NEVER)  # a helper is still in its first block at the interrupt

    monkeypatch.setattr(threads.OrderedFold, "cancel", lambda self: (cancel(self), cancelled.set()))
    with pytest.raises(KeyboardInterrupt), threads.Team():
        threads.fold(task, 50, min)
    assert cancelled.is_set()
    assert len(started) <= 3
    assert blas_threads() == {3}
