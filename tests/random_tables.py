"""Tables and number games, each as a spec and as the `Rules` of the brute-force twin."""

import csv

from reference import Rules


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return str(path)


def random_table(random, path, secrets, questions, widths, separable=True):
    """Each question draws its number of replies from `widths`. Some are lopsided, as real questions are."""
    columns = []
    for _ in range(questions):
        width, skew = random.choice(widths), random.choice([0, 0, 1, 2] if secrets < 100 else [0])
        columns.append(random.choices(range(width), [1 / (1 + rank) ** skew for rank in range(width)], k=secrets))
    rows = list(zip(*columns, strict=True))
    table = {f"s{number}": row for number, row in enumerate(dict.fromkeys(rows) if separable else rows)}
    guesses = [f"q{number}" for number in range(questions)]
    spec = write_table(path, [["name", *guesses], *([name, *(f"r{r}" for r in row)] for name, row in table.items())])
    return spec, Rules(list(table), guesses, lambda guess, secret: f"r{table[secret][int(guess[1:])]}")


def number_game(size):
    numbers = [str(number) for number in range(1, size + 1)]
    rules = Rules(
        numbers, numbers, lambda guess, secret: "=><"[(int(guess) > int(secret)) - (int(guess) < int(secret))]
    )
    return f"number:{size}", rules
