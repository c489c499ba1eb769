import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.neighbors import NearestNeighbors

from tests.data.encoding.made import column, dataset, numbers
from tpc_gui.analysis.batches import proposals
from tpc_gui.analysis.batches.familiar import Familiar
from tpc_gui.analysis.batches.ranges import RangeWatch, known_ranges
from tpc_gui.core.progress import silent
from tpc_gui.core.rowset import RowSet
from tpc_gui.data.appending import appended
from tpc_gui.data.encoding.encoder import encode
from tpc_gui.data.subset import subset

DAY = 86_400


@pytest.fixture
def random():
    return np.random.default_rng(0)


def learned(known):
    return Familiar.of(known, encode(known)[0], silent)


def test_the_flag_is_the_distance_to_five_neighbours_and_ignores_the_other_new_rows(random):
    known, new = random.normal(size=(400, 4)), 1.2 * random.normal(size=(300, 4))
    search = NearestNeighbors(n_neighbors=5).fit(known)
    reach = np.quantile(search.kneighbors()[0].mean(axis=1), 0.95, method="higher")
    familiar, batch = learned(dataset(*numbers(known))), dataset(*numbers(new))
    flags = familiar.flags(batch, silent)
    assert np.array_equal(flags, search.kneighbors(new)[0].mean(axis=1) > reach)
    assert np.array_equal(
        familiar.flags(subset(batch, np.flatnonzero(flags)), silent), flags[flags]
    )
    assert not familiar.flags(dataset(*numbers(known)), silent).any()


@pytest.mark.parametrize("width", [400, 900])
def test_a_direction_that_the_projection_drops_is_noticed(random, width):
    axes = np.linalg.qr(random.normal(size=(width, 61)))[0].T

    def rows(n):
        return random.normal(size=(n, 60)) @ axes[:60] + 0.01 * random.normal(size=(n, width))

    known, usual = dataset(vectors=rows(300)), rows(200)
    familiar, odd = learned(known), dataset(vectors=usual + 9 * axes[60])
    fitted = [encode(known)[0].transform(x).points for x in (odd, dataset(vectors=usual))]
    assert np.abs(fitted[0] - fitted[1]).max() < 0.1 * np.abs(fitted[1]).max()
    assert familiar.flags(odd, silent).mean() > 0.95
    assert familiar.flags(dataset(vectors=usual), silent).mean() < 0.12
    folded = pdist(familiar.space.points(known, np.arange(50), silent)) / pdist(known.vectors[:50])
    assert folded.std() < 0.05 * folded.mean()


def test_new_words_are_noticed_in_texts_and_in_counts(random):
    def texts(words, n):
        return dataset(column("t", "text", [" ".join(random.choice(words, 5)) for _ in range(n)]))

    def counts(start, n):
        terms = start + random.integers(12, size=(n, 6))
        entries = np.ones(terms.size), (np.repeat(np.arange(n), 6), terms.ravel())
        return dataset(vectors=sparse.csr_array(entries, (n, 2000)))

    pets = ["dog", "cat", "puppy", "kitten", "leash", "bone"]
    sky = ["rain", "snow", "storm", "cloud", "wind", "fog"]
    for make, old, new in ((texts, pets, sky), (counts, 0, 1500)):
        familiar = learned(make(old, 200))
        assert familiar.flags(make(new, 30), silent).all()
        assert familiar.flags(make(old, 100), silent).mean() < 0.12


def test_a_new_level_is_unfamiliar_but_a_later_time_is_not(random):
    def table(n, soil, days, year):
        when = column("when", "date", 1.7e9 + DAY * (days + random.integers(30, size=n)))
        years = column("year", "number", year + random.integers(2, size=n))
        soils = column("soil", "category", random.choice(soil, n))
        return dataset(*numbers(random.normal(size=(n, 2))), when, years, soils)

    familiar = learned(table(300, ["clay", "sand"], 0, 2023))
    assert familiar.flags(table(50, ["peat"], 0, 2023), silent).all()
    assert familiar.flags(table(200, ["clay", "sand"], 900, 2026), silent).mean() < 0.12


def test_identical_rows_know_nothing_else():
    familiar = learned(dataset(column("a", "category", "xy" * 10)))
    assert familiar.flags(dataset(column("a", "category", "xzy")), silent).tolist() == [0, 1, 0]


@pytest.mark.parametrize("kept_cells", [2_000_000, 0])
def test_only_rows_that_lie_together_are_proposed(random, monkeypatch, kept_cells):
    monkeypatch.setattr("tpc_gui.analysis.batches.familiar.KEPT_CELLS", kept_cells)
    known, new = random.normal(size=(2000, 6)), random.normal(size=(2000, 6))
    new[:500] += 12 * np.eye(6)[0]
    new[500:600] += 12 * np.eye(6)[1]
    known, batch = dataset(*numbers(known)), dataset(*numbers(new))
    unfamiliar = RowSet.of(2000 + np.flatnonzero(learned(known).flags(batch, silent)))
    whole = appended(known, batch, silent)
    found = proposals.gathered(learned(whole).space, whole, unfamiliar, silent)
    assert len(unfamiliar) > 620
    assert found.groups == [RowSet.of(range(2000, 2500)), RowSet.of(range(2500, 2600))]
    assert np.digitize(found.to_ask, [2500, 2600]).tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]


def notes(known, *parts, kind="number"):
    watch = RangeWatch(known_ranges(dataset(column("mass", kind, known)), ["mass"]))
    for part in parts:
        watch.see(dataset(column("mass", kind, part)))
    return " ".join(watch.notes("new.csv"))


def test_a_change_of_unit_is_named_with_both_ranges():
    grams = np.linspace(2700, 6300, 400)
    assert notes(grams, [3.95, np.nan, 5], [6.3]).startswith(
        "“mass” is far outside its known range in 3 rows of new.csv: 3.95 to 6.3, against 2,700 to "
        "6,300."
    )
    assert "in 1 row" in notes(grams, [4.2])
    assert "in 100 rows" in notes(grams, grams, grams[:100] / 1000)
    assert notes(grams / 1000, grams) and notes(grams, grams / 2.2)
    assert notes(np.append(grams, 999_999), grams * 10)
    assert notes(np.geomspace(50, 90_000, 400), np.geomspace(0.05, 90, 100))
    assert "1970-01-02" in notes(1.7e9 + DAY * np.arange(30), [DAY] * 5, kind="date")


def test_outliers_and_the_passing_of_time_get_no_note(random):
    grams, days = np.linspace(2700, 6300, 400), 1.7e9 + DAY * np.arange(30)
    assert not notes(grams, [*grams[::40], 3.9, 99_999])
    assert not notes(grams, grams + 700)
    assert not notes(random.lognormal(size=200), random.lognormal(size=5000))
    assert not notes([2007, 2008, 2009], [2010, 2012, 2020])
    assert not notes(days, days + 60 * DAY)
    assert not notes(days, days + 9000 * DAY, kind="date")


def test_an_array_on_another_scale_gets_a_note(random):
    pixels = random.integers(256, size=(50, 400)).astype(np.uint8)
    for new, noted in ((pixels[::-1], False), (pixels / 255, True)):
        watch = RangeWatch(known_ranges(dataset(vectors=pixels), []))
        watch.see(dataset(vectors=new))
        assert bool(watch.notes("new.npy")) == noted
