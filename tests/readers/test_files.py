import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from unriddle import InputError, TooLargeError, limits
from unriddle.files import check_writable, only_uploads, read_text, write_text
from unriddle.readers.delimited import split_text


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(path, encoding, end):
    path.write_bytes(f"café{end}€{end}".encode(encoding))
    assert read_text(path) == "café\n€\n"


@pytest.mark.parametrize(("data", "message"), [(b"PK\x03\x04..", "workbook"), (b"\x7fELF\0\0", "not a text file")])
def test_binary_files(path, data, message):
    path.write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_text(path)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe\0\0"])
def test_empty_files(path, data):
    path.write_bytes(data)
    assert read_text(path) == ""


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_text_needs_no_mark(path, encoding):
    path.write_bytes("Name,Colour\ncafé,brown\n".encode(encoding))
    assert read_text(path) == "Name,Colour\ncafé,brown\n"


WESTERN = ["café", "£5", "€10", "20°C", "5±1", "µm", "m²", "½", "naïve", "piñata", "Müller", "età", "løs", "“red”"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("layout", ["Name,Note\nfirst,{}\nsecond,none\n", "apple\n{}\nlemon\n"])
def test_one_western_word(path, encoding, layout):
    for word in WESTERN:
        path.write_bytes(layout.format(word).encode(encoding))
        assert read_text(path) == layout.format(word)


@pytest.mark.parametrize("plain_rows", [0, 50_000])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Zvíře;Štěká\nkočka;ne\nježek;ne\n"),
        ("cp1251", "Животное;Летает\nжук;да\nкит;нет\n"),  # noqa: RUF001
        ("cp1252", "Espèce;Été\nchêne;oui\n"),
        ("cp932", "動物,鳴く\n猫,はい\n魚,いいえ\n"),
        ("utf-8", "é\n"),
    ],
)
def test_code_pages_are_detected_wherever_the_letters_start(path, encoding, text, plain_rows):
    text = "1;0;1\n" * plain_rows + text
    path.write_bytes(text.encode(encoding))
    assert read_text(path)[-60:] == text[-60:]


@pytest.mark.parametrize("start", ["BMI", "ID3", "MZ", "GIF89a", "# coding: cp1251\n", "+AGE-", "~{ab~}", "\x1b$B"])
@pytest.mark.parametrize("end", ["", "é"])
def test_utf_8_that_looks_like_something_else(path, start, end):
    path.write_bytes(f"{start},a\nb,c{end}".encode())
    assert read_text(path) == f"{start},a\nb,c{end}"


def test_a_named_encoding(path):
    path.write_bytes("a\nSøren\n".encode("cp850"))
    assert read_text(path, "CP850") == "a\nSøren\n"
    with pytest.raises(InputError, match="line 2: This is not text in utf-8"):
        read_text(path, "utf-8")
    for name in "klingon", "zip", "a\0":
        with pytest.raises(InputError, match="Unknown encoding"):
            read_text(path, name)


def test_each_thread_has_its_own_uploads():
    def read(data):
        with only_uploads({"a": data}):
            return read_text("a")

    with only_uploads({"a": b"outer"}), ThreadPoolExecutor(1) as pool:
        assert (pool.submit(read, b"inner").result(), read_text("a")) == ("inner", "outer")


def test_unreadable_files(path, monkeypatch):
    for unreadable in path, path.parent:
        with pytest.raises(InputError, match="Cannot read"):
            read_text(unreadable)
    path.write_text("12345")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 4)
    with pytest.raises(TooLargeError):
        read_text(path)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a,1\nb,2", (1, 2)),
        ("a;1;;\n;;\n\nb;2;;\n", (1, 4)),
        ("a\t1\nb\t2\n", (1, 2)),
        ("sep=:\na:1\nb:2\n", (2, 3)),
        ('Odds, in short\n\n;"a"; 1\n;="b";2\n', (3, 4)),
        ('"Two\nlines",\na,1\nb,2\n', (3, 4)),
    ],
)
def test_tables(text, lines):
    grid = split_text(text, "t.csv")
    assert [[*filter(None, row)] for row in grid.rows[-2:]] == [["a", "1"], ["b", "2"]]
    assert tuple(grid.lines[-2:]) == lines


def test_a_decimal_comma_is_no_delimiter():
    assert split_text("a;1,5\nb;2,5\n", "t.csv").rows[0] == ["a", "1,5"]


def test_writing_keeps_links_and_modes(path):
    path.write_text("old")
    path.chmod(0o640)
    link = path.with_name("link")
    link.symlink_to(path)
    check_writable(link)
    write_text(link, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o640, True)
    assert set(path.parent.iterdir()) == {path, link}


def test_a_failed_write_keeps_the_old_file(path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space"):
        write_text(path, "new")
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_a_pipe_is_written_in_place(path):
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_text(path, "text")
        assert reader.read() == "text"
    assert path.is_fifo()


def test_unwritable_places(tmp_path):
    for place, message in (tmp_path, "is a folder"), (tmp_path / "absent" / "file", "no folder"):
        with pytest.raises(InputError, match=message):
            check_writable(place)
