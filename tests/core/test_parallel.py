import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from tpc_gui.core.parallel import WORKERS, one_blas_thread, run_all, slices
from tpc_gui.core.progress import Cancelled


def fewest_blas_threads():
    return min(
        (lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"), default=1
    )


def test_results_keep_their_order_and_progress_stays_in_the_calling_thread():
    callers = set()
    results = run_all(lambda i: i * i, range(50), lambda *_: callers.add(threading.get_ident()))
    assert results == [i * i for i in range(50)]
    assert callers == {threading.get_ident()}


def test_cancelling_drops_waiting_pieces_and_leaves_no_thread():
    before, started, cancelled = threading.active_count(), [], threading.Event()

    def work(piece):
        started.append(piece)
        if piece:
            cancelled.wait()
            threading.Event().wait(0.02)

    def cancel(step, done):
        cancelled.set()
        raise Cancelled

    with pytest.raises(Cancelled):
        run_all(work, range(100 * WORKERS), cancel)
    assert len(started) < 100 * WORKERS
    assert threading.active_count() == before


def test_the_blas_limit_lasts_until_the_last_holder_leaves():
    with threadpool_limits(2, "blas"):
        before = fewest_blas_threads()
        with one_blas_thread:
            with one_blas_thread:
                pass
            assert fewest_blas_threads() == 1
        assert fewest_blas_threads() == before


def test_slices_cover_the_range_once():
    assert slices(5, 2) == [slice(0, 2), slice(2, 4), slice(4, 5)]
    assert slices(2, 0) == [slice(0, 1), slice(1, 2)]
    assert slices(0, 3) == []
