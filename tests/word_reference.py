"""Word games for the brute force of `reference`. Like it, this shares no code with the package."""

from collections import Counter

import reference


def jotto(guess, secret):
    return "win" if guess == secret else str((Counter(guess) & Counter(secret)).total())


RULES = {"tiles": reference.tiles, "black": reference.black, "jotto": jotto}


def obeys_hard_mode(guess, history):
    for earlier, reply in history:
        if any(tile == "G" and old != new for old, new, tile in zip(earlier, guess, reply, strict=True)):
            return False
        if Counter(letter for letter, tile in zip(earlier, reply, strict=True) if tile != "B") - Counter(guess):
            return False
    return True


def word_spec(folder, answers, guesses=(), options=""):
    """Writes the lists, and names their game."""
    (folder / "answers.txt").write_text("\n".join(answers), encoding="utf-8")
    (folder / "guesses.txt").write_text("\n".join(guesses or answers), encoding="utf-8")
    return f"words:answers={folder / 'answers.txt'},guesses={folder / 'guesses.txt'}{options}"


def random_word_game(random, folder, kind, lengths=(3, 5), most_secrets=13, most_others=9):
    """`kind` is a reply rule or "hard". Families such as _IGHT make limits bite, and probes for them hard mode."""
    length, alphabet = random.randint(*lengths), "abcdeñgh"[: random.choice([3, 4, 6, 8, 8])]

    def any_word():
        return "".join(random.choices(alphabet, k=length))

    answers, size = set(), random.randint(most_secrets // 2, most_secrets)
    while len(answers) < size:
        stem = random.choice(sorted(answers)) if answers and random.random() < 0.6 else any_word()
        place = random.randrange(length)
        letters = random.sample(alphabet, min(random.randint(1, len(alphabet)), size - len(answers)))
        answers |= {stem[:place] + letter + stem[place + 1 :] for letter in letters}
    answers = sorted(answers)
    guesses = set(answers)
    for _ in range(random.randint(0, most_others)):
        anagram = "".join(random.sample(random.choice(answers), length))
        guesses.add(anagram if random.random() < 0.3 else any_word())
    guesses = sorted(guesses)
    print(kind, answers, guesses)  # pytest shows it on failure
    spec = word_spec(folder, answers, guesses, ",hard=yes" if kind == "hard" else f",reply={kind}")
    return spec, reference.Rules(
        answers, guesses, RULES.get(kind, reference.tiles), obeys_hard_mode if kind == "hard" else None
    )
