PYTHON ?= python3
OUTSIDE ?= ../shared
BIN := .venv/bin

.PHONY: run test lint

run: .venv/product  ## Play Bones for two on the virtual tray
	$(BIN)/dicetray play bones --players Ann,Bo --set roll_off=false --camera virtual --open

test: lint  ## Everything that CI checks
	$(BIN)/pytest

lint: .venv/test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.PHONY: train evaluate benchmark soak

train: .venv/train  ## Train both networks; run it again to resume
	$(BIN)/python -m dicetray_training.train "$(OUTSIDE)"

evaluate: .venv/test  ## How well it reads. PICTURES=DIR for your own, MODELS=DIR for new weights
	$(BIN)/python -m dicetray_training.evaluate --outside "$(OUTSIDE)" \
		$(if $(PICTURES),--pictures "$(PICTURES)") $(if $(MODELS),--models "$(MODELS)") \
		$(if $(THROWS),--throws $(THROWS)) $(if $(DATA),--data "$(DATA)")

benchmark: .venv/test  ## Speed and memory
	set -e; for script in benchmarks/*.py; do echo "== $$script"; $(BIN)/python $$script; done

soak: .venv/test  ## The long checks
	set -e; for script in soak/[a-z]*.py; do echo "== $$script"; $(BIN)/python -m soak.$$(basename $$script .py); done

.PHONY: pictures

pictures: .venv/test  ## Record the page's animation and screenshot (needs Chromium)
	$(BIN)/python firmware/tools/record_page.py docs/pictures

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
