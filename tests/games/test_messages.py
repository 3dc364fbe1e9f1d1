"""The move in a player's message."""

import pytest
from paths import EXAMPLES

import unriddle
from unriddle.games.history import parse_move
from unriddle.games.prompts.messages import move_in

PUMP = str(EXAMPLES / "pump.csv")
DRAGONS = f"{EXAMPLES / 'dragons.csv'},guess=rows"
MOVES = {
    "mastermind": "1122",
    "mastermind:2x40": "12.7",
    "mastermind:2x3,symbols=red+green+blank": "red.blank",
    "wordle": "crane",
    "dordle": "crane",
    "nerdle": "12*3=036",
    "primel:3": "101",
    "number:100": "50",
    "ulam:100,lies=1": "1-25,51-75",
    "coins:6": "weigh2 1 2 3 4",
    "blackbox:3": "top a",
    DRAGONS: "Ember",
    PUMP: "Air at the tap",
    str(EXAMPLES / "higher-lower.json"): "3",
}
FORMS = [
    *("{}", " {}.\n", "I will guess {}.", "<guess>{}</guess>", "\\boxed{{{}}}", "**{}**", "[{}]", "`{}`", '"{}"'),
    *("<guess>[{}]</guess>", "<Answer> {} </Answer>", "$\\boxed{{\\text{{{}}}}}$", "Guess: {}", "**Guess:** {}"),
    *('{{"reason": "why not", "guess": "{}"}}', "My next guess is {}!", "Let's try **{}** now.", "<guess>{}"),
    *("Here goes:\n\n{}", "```\n{}\n```", "**My guess: {}**", "guess: {}\nexplanation: it splits the field"),
]
REASONING = [
    "",
    "<think>1111, slate or <guess>9</guess>?</think>\n",
    "Maybe [1111].</think>",
    "That helps a great deal.\n\n",
]


def taken(game, message, played=()):
    try:
        return parse_move(game, move_in(game, message, played))
    except unriddle.InputError:
        return None


@pytest.mark.parametrize("spec", MOVES)
def test_each_form_after_any_reasoning(spec):
    game, move = unriddle.load_game(spec), MOVES[spec]
    messages = [before + form.format(move) for form in FORMS for before in REASONING]
    assert [message for message in messages if taken(game, message) != move] == []


@pytest.mark.parametrize(
    ("spec", "message", "move"),
    [
        ("mastermind", "<guess>1111</guess> or rather <guess>1122</guess>", "1122"),
        ("mastermind", "First I thought **1111**, but **1122** is better.", "1122"),
        ("mastermind", "\\boxed{1111} then **1122**", "1122"),
        ("mastermind", "**1111** [2222] \\boxed{1122} is it", "1122"),
        ("mastermind", "1111 and 2222 are poor, so I will guess 1122.", "1122"),
        ("mastermind", "I will guess 1111. No, I will guess 1122.", "1122"),
        ("mastermind", "I will guess **1122**, not **1111**.", "1122"),
        ("mastermind", "I will guess 1122 because 1111 tells less.", "1122"),
        ("mastermind", "1122 looks good to me", "1122"),
        ("mastermind", "I'll try 1 1 2 2.", "1122"),
        ("mastermind", "My guess is [1, 1, 2, 2].", "1122"),
        ("mastermind", "I will guess 1122. Earlier, **6666** gave nothing.", "1122"),
        ("mastermind", "<guess>6666</guess>", "6666"),
        ("mastermind", "6666 gave nothing.", None),
        ("mastermind", "1111 or 1122", None),
        ("mastermind", "It could be 1111, 1122 or 2222.", None),
        ("mastermind", "Candidates:\n1111\n1122", None),
        ("mastermind", "I will guess 1111 or 1122.", None),
        ("mastermind", "**1111** or **1122**", None),
        ("mastermind", "I will guess 1111. Hmm, 1122 is better.", None),
        ("mastermind", "I will guess 1122. If that fails I will try **3344**.", None),
        ("mastermind", "<guess>1122</guess> Later **3344** may follow.", None),
        ("mastermind", "<guess>1111</guess> Wait, 1122 is better.", None),
        ("mastermind", "**1111** is weak.\n**Go for 1122**", "1122"),
        ("mastermind", "It cannot be 1122.", None),
        ("mastermind", "<think>I will guess 1122.", None),
        ("mastermind", "<think><guess>1122</guess></think>", None),
        ("mastermind", "<guess>1122</guess> <guess>11223</guess>", None),
        ("mastermind", "**1122** is weak, so **1127**", None),
        ("mastermind", "1122 is weak. I will guess 11223.", None),
        ("mastermind", "1122 is weak, so 1127.", None),
        ("mastermind", "I will guess 1 1 2 2 3.", None),
        ("wordle", "I think that would be a great start", None),
        ("wordle", "Let me try again.", None),
        ("wordle", "My guess would be crane.", "crane"),
        ("wordle", "I will guess crane or slate.", None),
        ("wordle", "CRANE and SLATE are both good", None),
        ("wordle", "I will guess CRANE, which tests **three** consonants.", None),
        ("wordle", "**CRANE** may show a **green** tile", "crane"),
        ("wordle", '**PILOT** is fine.\n\n**Best choice: "MOUTH"**\nIt has new letters.', "mouth"),
        ("wordle", "<guess>C R A N E</guess>", "crane"),
        ("wordle", "I don't", None),
        ("number:100", "I have 5 guesses left", None),
        ("number:100", "It lies between 26 and 50.", None),
        ("number:100", "It lies between 26 and 50, so I will guess 38.", "38"),
        ("number:100", "I will guess 37.5", None),
        ("number:100", "I will guess -5.", None),
        (DRAGONS, "Green like ivy, perhaps.", None),
        (DRAGONS, "Is it Ivy?", "Ivy"),
        (PUMP, "Gauge or Motor sound", None),
        (PUMP, "Gauge was low, so I will ask Motor sound.", "Motor sound"),
    ],
)
def test_a_move_is_taken_only_where_it_is_clear(spec, message, move):
    assert taken(unriddle.load_game(spec), message, ["6666"]) == move
