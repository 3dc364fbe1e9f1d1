"""Word games from the text of a list."""

from unriddle import files, load_game

THREE = ("catch", "hatch", "match")


def words(text, name="w.txt", pick=""):
    with files.only_uploads({name: text.encode()}):
        return load_game(f"words:answers={name}{pick}")
