# Source this from the repository's root to create and enter .venv, with the given dependency groups
# of pyproject.toml installed. For example: . scripts/environment.sh test
[ -x .venv/bin/python ] || python3 -m venv .venv
unset CONDA_PREFIX # maturin refuses to choose between two environments.
. .venv/bin/activate
python -m pip install --quiet "pip>=25.1" "maturin>=1.9.4,<2"
for group in "$@"; do
    python -m pip install --quiet --group "$group"
done
