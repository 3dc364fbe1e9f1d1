# Sourced by run and check: brings $root/.venv up to date. When it already is, no Python starts.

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

if [ ! -x "$root/.venv/bin/python" ] || [ "$(recipe)" != "$(cat "$root/.venv/recipe" 2>/dev/null)" ]; then
    python=$(find_python)
    recipe | "$python" -I "$root/scripts/install.py" >&2
fi
