"""Figures from Li-Te Huang's dissertation (2009) and, for Mastermind's classes, from mmstrat."""

import functools
from statistics import mean

import pytest

from unriddle import classes, info, load_game

REPLIES = "4A0B", "3A0B", "2A2B", "2A1B", "2A0B", "1A3B", "1A2B", "1A1B", "1A0B", "0A4B", "0A3B", "0A2B", "0A1B", "0A0B"
TABLE_4 = 1, 20, 6, 48, 150, 8, 132, 252, 500, 9, 136, 312, 308, 625
TABLE_6 = 1, 24, 6, 72, 180, 8, 216, 720, 480, 9, 264, 1260, 1440, 360

# A line for each class after 0123, with one member of each class by colour.
TABLE_7 = """\
0123
0132 0213 0321 1023 2103 3120
4567
0231 0312 1203 1320 2013 2130 3021 3102
1032 2301 3210
1230 1302 2031 2310 3012 3201
0124 0143 0423 4123
0456 4156 4526 4563
0145 0425 0453 4125 4153 4523
1456 2456 3456 4056 4256 4356 4506 4516 4536 4560 4561 4562
0134 0142 0243 0324 0413 0421 1423 2143 3124 4023 4103 4120
0245 0345 0415 0435 0451 0452 1425 1453 2145 2453 3145 3425 4025 4053 4105 4135 4150 4152 4253 4325 4503 4513 4520 4521
1045 2405 3450 4215 4351 4532
1245 1345 1405 1450 2045 2415 2435 2450 3045 3405 3451 3452 4015 4051 4205 4235 4251 4315 4350 4352 4502 4512 4530 4531
1435 1452 2345 2451 3245 3415 4035 4052 4250 4305 4501 4510
0214 0341 0432 1024 1043 2104 2403 3140 3420 4132 4213 4321
0234 0241 0314 0342 0412 0431 1243 1324 1403 1420 2043 2134 2140 2413 3024 3104 3142 3421 4013 4021 4102 4130 4203 4320
1034 1042 1432 2304 2341 2401 3214 3240 3410 4032 4210 4301
1234 1240 1304 1342 1402 1430 2034 2041 2314 2340 2410 2431 3014 3042 3204 3241 3401 3412 4012 4031 4201 4230 4302 4310
1204 1340 2014 2430 3041 3402 4231 4312
"""

# After 0123 and the key: the classes of third guesses, and the mean number of fourth guesses.
TABLE_11 = {
    "0123": (20, "852.85"),
    "0124": (107, "1296.66"),
    "0132": (67, "809.37"),
    "0134": (270, "1255.17"),
    "0145": (295, "1993.36"),
    "0214": (270, "1255.17"),
    "0231": (75, "790.99"),
    "0234": (501, "1234.25"),
    "0245": (1045, "1959.62"),
    "0456": (363, "3020.61"),
    "1032": (39, "807.97"),
    "1034": (270, "1255.17"),
    "1045": (295, "1993.36"),
    "1204": (175, "1246.02"),
    "1230": (59, "783.29"),
    "1234": (501, "1234.25"),
    "1245": (1045, "1959.62"),
    "1435": (541, "1957.71"),
    "1456": (1012, "3008.06"),
    "4567": (180, "4162.67"),
}

AB = load_game("ab")


@pytest.mark.parametrize(("spec", "volumes"), [("mastermind", TABLE_4), ("ab", TABLE_6)])
def test_volumes(spec, volumes):
    assert info(spec).volumes == dict(zip(REPLIES, volumes, strict=True))


def test_first_and_second_guesses():
    counts = {each.guess: classes("mastermind", [each.guess]).count for each in classes("mastermind").classes}
    assert counts == {"1111": 12, "1112": 53, "1122": 39, "1123": 130, "1234": 57}
    assert classes(AB).count == 1
    assert [each.guess for each in classes(AB, ["0123"]).classes] == list(TABLE_11)


def test_table_7():
    by_colour = {each.guess for each in classes(AB, ["0123"], by="colour").classes}
    found = [[guess for guess in each.members if guess in by_colour] for each in classes(AB, ["0123"]).classes]
    assert len(by_colour) == 209
    assert found == sorted(line.split() for line in TABLE_7.splitlines())


@functools.cache
def fourth_guesses(guessed):
    """Without replies, classes by colour depend only on which colours were guessed."""
    return classes(AB, [guessed[start : start + 4] for start in range(len(guessed) - 3)], by="colour").count


@pytest.mark.parametrize("second", TABLE_11)
def test_table_11(second):
    thirds = classes(AB, ["0123", second]).classes
    fourths = mean(fourth_guesses("".join(sorted({*"0123", *second, *third.guess}))) for third in thirds)
    assert (len(thirds), f"{fourths:.2f}") == TABLE_11[second]
