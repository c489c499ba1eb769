from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest

from tpc_gui.data.inference import dates

SPELLINGS = {
    "Samstag, 1. März 2025 um 01:00:02 Mitteleuropäische Normalzeit": "2025-03-01 01:00:02+01",
    "Dienstag, 1. Juli 2025 um 13:00:02 Mitteleuropäische Sommerzeit": "2025-07-01 13:00:02+02",
    "Sa., 01.03.2025, 13:05 Uhr": "2025-03-01 13:05Z",
    "samedi 1er mars 2025 à 13h05 heure normale d’Europe centrale": "2025-03-01 13:05+01",
    "mar. 8 juil. 2025": "2025-07-08 00:00Z",
    "martes, 4 de marzo de 2025, 1:05:02 p. m. CET": "2025-03-04 13:05:02+01",
    "sabato 1 marzo 2025 alle ore 13:05:02 Ora standard dell’Europa centrale": (
        "2025-03-01 13:05:02+01"
    ),
    "terça-feira, 4 de março de 2025 às 13:05 Horário Padrão de Brasília": "2025-03-04 13:05-03",
    "zaterdag 1 maart 2025 om 13:05": "2025-03-01 13:05Z",
    "lørdag den 1. marts 2025 kl. 13.05.02": "2025-03-01 13:05:02Z",
    "суббота, 1 марта 2025 г. в 13:05:02 MSK": "2025-03-01 13:05:02+03",
    "2025年3月1日星期六 下午1:05:02": "2025-03-01 13:05:02Z",
    "2025. 3. 1. 오후 1:05:02": "2025-03-01 13:05:02Z",
    "Tuesday, July 1, 2025 at 1:05:02\u202fPM Pacific Daylight Time": "2025-07-01 13:05:02-07",
    "2025/03/01 1:05:02 PM GMT+5:30": "2025-03-01 13:05:02+05:30",
    "2025/03/01 12:05:02 AM EST": "2025-03-01 00:05:02-05",
    "Sat, 01 Mar 2025 13:05:02 -0800": "2025-03-01 13:05:02-08",
    "Sat Mar  1 13:05:02 CET 2025": "2025-03-01 13:05:02+01",
    "Sat Mar 01 13:05:02 +0000 2025": "2025-03-01 13:05:02Z",
    "Sat Mar 01 2025 13:05:02 GMT+0100 (Central European Standard Time)": "2025-03-01 13:05:02+01",
    "01/Mar/2025:13:05:02 +0100": "2025-03-01 13:05:02+01",
}


@pytest.mark.parametrize("cell", SPELLINGS)
def test_long_dates(cell):
    assert dates.looks_like_date(cell)
    assert (
        dates.parse(pa.array([cell]), True) == datetime.fromisoformat(SPELLINGS[cell]).timestamp()
    )


@pytest.mark.parametrize(
    "cell",
    [
        "Meeting on 3 March 2025",
        "3 March 2025 13:05 the parcel came",
        "3 March 2025 13:05 it came on time",
        "31. Februar 2025",
        "March 2025",
        "v1.2.10",
        "10.0.12.25",
    ],
)
def test_other_words_make_it_no_date(cell):
    assert np.isnan(dates.parse(pa.array([cell]), True)).all()


def test_a_form_is_not_compared_by_the_words_of_its_time_stamps(read):
    stamp = '"Montag, {}. März 2025 um 13:47:23 Mitteleuropäische Normalzeit",{}\n'
    dataset = read("Zeit,F1\n" + "".join(stamp.format(day, day % 5) for day in (3, 10, 17, 24)))
    assert dataset.column("Zeit").type == "date"
    assert np.diff(dataset.column("Zeit").values).tolist() == [7 * 86400] * 3
