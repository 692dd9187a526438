PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/product  ## Play Bones for two on the virtual tray
	$(BIN)/dicetray play bones --players Ann,Bo --set roll_off=false --camera virtual

test: lint  ## Everything that CI checks
	$(BIN)/pytest

lint: .venv/test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.PHONY: hardware check-camera check-arm check-installer

hardware: .venv/hardware  ## Export the meshes, pictures and wiring diagrams (needs Graphviz)
	$(BIN)/python -m hardware.cad
	$(BIN)/wireviz --format s --output-dir hardware/pictures hardware/wiring/*.yml

check-camera:  ## The camera code on the real picamera2 (needs root and debootstrap)
	hardware/checks/camera.sh

check-arm: .venv/product  ## The wheel on an emulated Pi 4 (needs qemu-user-static too)
	hardware/checks/arm.sh

check-installer:  ## The installer, twice in each of two Debian chroots
	hardware/checks/installer.sh bookworm trixie

.venv/product: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test .venv/train .venv/hardware: .venv/product
	$(BIN)/pip install --quiet --group $(@F)
	touch $@
