from itertools import combinations

import numpy as np

from tpc_gui.palette import colour


def luminance(code):
    channels = np.array(list(bytes.fromhex(code[1:]))) / 255
    linear = np.where(channels < 0.04, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def test_200_colours_are_distinct_and_stand_out_on_white_and_on_dark():
    codes = [colour(index) for index in range(200)]
    channels = [np.array(list(bytes.fromhex(code[1:]))) for code in codes]
    assert min(np.linalg.norm(a - b) for a, b in combinations(channels, 2)) >= 15
    levels = np.array([luminance(code) for code in codes]) + 0.05
    assert (1.05 / levels).min() >= 2 and (levels / (luminance("#282828") + 0.05)).min() >= 2


def test_any_number_of_clusters_gets_a_colour():
    assert colour(24_000) == colour(0) == "#0072b2"
