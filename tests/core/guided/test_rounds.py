import pytest
from sklearn.metrics import adjusted_rand_score

from tpc_gui.core import guided
from tpc_gui.core.answers import Answer, Closure
from tpc_gui.core.guided import checkpoints, rounds
from tpc_gui.core.guided import state as states
from tpc_gui.core.progress import silent


@pytest.fixture
def early_rounds(monkeypatch):
    monkeypatch.setattr(states, "SINGLE_STEPS", 20)
    monkeypatch.setattr(rounds, "FIRST_ROUND", 20)
    for module in (states, rounds):
        monkeypatch.setattr(module, "BATCH_SHARE", 8)


@pytest.fixture(scope="module")
def many(lab):
    points, classes = lab.blobs(600, 5, spread=1.5)
    return lab.start(points), classes


@pytest.mark.parametrize("form", ["ask", "pick"])
def test_rounds_take_few_fits_and_follow_from_the_log(lab, many, early_rounds, monkeypatch, form):
    (start, classes), fits, advance = many, [], states._advance
    monkeypatch.setattr(states, "_advance", lambda *given: fits.append(1) or advance(*given))
    state = getattr(lab, form)(start, classes, 130)
    assert len(fits) < 50
    replies = state.evidence.replies
    assert len(set(replies)) == len(replies) == 130
    following = guided.next_question if form == "ask" else guided.next_choices
    assert following(state) == following(guided.fold(start, replies))
    monkeypatch.setattr(rounds, "FIRST_ROUND", 1_000)
    singly = getattr(lab, form)(start, classes, 130)
    ours, theirs = (
        adjusted_rand_score(classes, guided.cluster(x, None).labels) for x in (state, singly)
    )
    assert ours > theirs - 0.05


def test_an_answer_from_elsewhere_ends_the_round(lab, many, early_rounds):
    start, classes = many
    state = lab.ask(start, classes, 100)
    while state.pending:
        state = lab.ask(state, classes, 1)
    second = guided.next_question(lab.ask(state, classes, 1))
    state = guided.fold(state, [Answer(*second, bool(classes[second[0]] == classes[second[1]]))])
    for _ in range(5):
        assert guided.next_question(state) not in Closure(state.evidence.pairs).asked
        state = lab.ask(state, classes, 1)


def test_replies_that_were_only_prepared_for_push_out_no_checkpoint(lab, many, monkeypatch):
    start, classes = many
    answers = tuple(lab.ask(start, classes, 30).evidence.replies)
    kept, folded, fold = checkpoints.Checkpoints(start), [], checkpoints.fold
    for count, answer in enumerate(answers):
        for same in (True, False, None):
            kept.after((*answers[:count], answer._replace(same=same)), silent)
    monkeypatch.setattr(checkpoints, "fold", lambda *given: folded.append(1) or fold(*given))
    for count in range(30, 20, -1):
        assert kept.after(answers[:count], silent).evidence.events == answers[:count]
    assert not folded
