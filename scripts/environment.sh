# Sourced by run and check: brings $root/.venv up to date. When it already is, no Python starts.
# $venv_extras names the extras of pyproject.toml that are needed. Unset, it stands for those of development.
venv_extras=${venv_extras-dev}

# All that the environment depends on. The install is editable, so the checkout's own path counts.
recipe() {
    printf '%s\n' "$root"
    cat "$root/pyproject.toml" "$root/requirements.txt"
}

find_python() {
    for name in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1; then
            echo "$name"
            return
        fi
    done
    echo "Error: unriddle needs Python 3.11 or later, and there is none on PATH." >&2
    return 2
}

is_ready() {
    for extra in $venv_extras; do
        [ -e "$root/.venv/extras/$extra" ] || return 1
    done
    [ -x "$root/.venv/bin/python" ] && [ "$(recipe)" = "$(cat "$root/.venv/recipe" 2>/dev/null)" ]
}

if ! is_ready; then
    python=$(find_python)
    recipe | "$python" -I "$root/scripts/install.py" $venv_extras >&2
fi
