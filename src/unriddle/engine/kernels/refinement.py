"""The passes over a matrix by which `engine/automorphisms.py` finds and tests its symmetries."""

from unriddle.engine.kernels.cache import mix, mix_again
from unriddle.games.arrays import WIN, Array
from unriddle.jit import entry


@entry
def refine(matrix: Array, secrets: Array, guesses: Array, refined: Array, cells: Array) -> None:
    """One round of colour refinement on `matrix[guess, secret]`. Labels other than the win count only by their cells.

    The colour of each guess takes in those of its cells' secrets, and `refined` takes in each secret's cells.
    `cells` is scratch, with an entry for each label.
    """
    for guess in range(len(guesses)):
        row, colour = matrix[guess], guesses[guess]
        cells[:] = 0
        for secret in range(len(secrets)):
            cells[row[secret]] += secrets[secret]
        cells[WIN] = mix_again(cells[WIN])
        for label in range(len(cells)):
            colour += mix(cells[label])
        guesses[guess] = colour = mix(colour)
        for label in range(len(cells)):
            cells[label] = mix(cells[label] ^ colour)
        for secret in range(len(secrets)):
            refined[secret] += cells[row[secret]]


@entry
def keeps_cells(matrix: Array, secrets: Array, guesses: Array, renamed: Array) -> bool:
    """Whether these permutations map the cells of each guess onto those of its image, and its win onto the win.

    `renamed` is scratch: [2, label].
    """
    forth, back = renamed[0], renamed[1]
    for guess in range(len(guesses)):
        row, image = matrix[guess], matrix[guesses[guess]]
        forth[:] = -1
        back[:] = -1
        forth[WIN] = back[WIN] = WIN
        for secret in range(len(secrets)):
            old, new = row[secret], image[secrets[secret]]
            if forth[old] < 0 and back[new] < 0:
                forth[old], back[new] = new, old
            if forth[old] != new:
                return False
    return True
