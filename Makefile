PYTHONS ?= python3.11 python3.13
OUTSIDE ?= ../shared
BIN := .venv/bin
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
# Without its cache of bytecode, each of the many programs that the checks start would compile everything anew.
unexport PYTHONDONTWRITEBYTECODE

# Run a command for each $$script of a list. A failure stops none of the rest, and is named at the end.
each = @failed=; for script in $(1); do echo "== $$script"; $(2) || failed="$$failed $$script"; done; \
	test -z "$$failed" || { echo "Failed:$$failed"; exit 1; }

.PHONY: run phone app test lint help

run: .venv/product  ## Play on the virtual tray: the unfinished game, or else Bones for two
	$(BIN)/dicetray play bones --players Ann,Bo --set roll_off=false --resume --camera virtual --open

phone: .venv/product  ## The same with your own dice, and a phone as the camera
	$(BIN)/dicetray play bones --players Ann,Bo --set roll_off=false --resume --camera phone --open

app: .venv/product  ## Build the app for phones in build/app, for any HTTPS host (needs Node.js)
	$(BIN)/python -m app.tools.build

test: lint  ## Everything that CI checks
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

help:  ## This list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' Makefile

lint: .venv/test  ## Style, types and the packages' layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.PHONY: train fit-arrivals evaluate benchmark soak

train: .venv/train  ## Train the models; run it again to resume
	$(BIN)/python -m dicetray_training.train "$(OUTSIDE)"

fit-arrivals: .venv/train  ## Fit the model that tells thrown dice from moved ones; run it again to resume
	$(BIN)/python -m dicetray_training.arrivals "$(OUTSIDE)"

evaluate: .venv/test  ## How well it reads. PICTURES=DIR for your own, MODELS=DIR for new weights
	$(BIN)/python -m dicetray_training.evaluation --outside "$(OUTSIDE)" \
		$(if $(PICTURES),--pictures "$(PICTURES)") $(if $(MODELS),--models "$(MODELS)") \
		$(if $(THROWS),--throws $(THROWS)) $(if $(DATA),--data "$(DATA)")

benchmark: .venv/test  ## Speed and memory
	$(call each,benchmarks/[a-z]*.py,PYTHONPATH=. OPENBLAS_NUM_THREADS=1 $(BIN)/python $$script)

# The trials of full disks mount small ones, which `unshare` allows to any user and hides from all others.
# The table forks its workers, so it needs a process in which no other check has started threads.
SOAKS = "pytest soak -m 'not alone and not mounts' --ignore=soak/test_table.py -n auto --dist=worksteal" \
	"unshare --map-root-user --mount pytest soak -m mounts" "pytest soak -m alone" "pytest soak/test_table.py -s"
soak: export PYTEST_ADDOPTS = -rA --tb=short -o tmp_path_retention_policy=failed \
	-o faulthandler_timeout=3600 -o faulthandler_exit_on_timeout=true
soak: .venv/test  ## The long checks
	$(call each,$(SOAKS),OUTSIDE="$(abspath $(OUTSIDE))" OPENBLAS_NUM_THREADS=1 PATH="$(abspath $(BIN)):$$PATH" sh -c "$$script")

.PHONY: catalogues reference pictures check-app check-package check-browsers

catalogues: .venv/product  ## Bring the translations' catalogues up to date. ADD=it begins a new language
	$(BIN)/python firmware/tools/catalogues.py $(ADD)

reference: .venv/product  ## Write the manual's reference of games, commands and settings
	$(BIN)/python firmware/tools/reference.py

pictures: .venv/test  ## Record the page's animation and screenshot (needs Chromium, and Palatino or fonts-urw-base35)
	$(BIN)/python firmware/tools/record_page.py docs/pictures

check-app: .venv/test app  ## The built app in Chromium, and in Firefox if that is on PATH
	$(BIN)/pytest app/checks

check-package: .venv/test  ## Install afresh for each of PYTHONS, and play (needs git and Chromium)
	$(BIN)/python firmware/tools/check_package.py $(PYTHONS)

check-browsers: .venv/product  ## The page's browser features, against MDN's data (needs npm)
	$(BIN)/python firmware/tools/check_browsers.py

.PHONY: hardware image release lock check-boot check-camera check-installer

hardware: .venv/hardware  ## Export the meshes, pictures and wiring diagrams (needs Graphviz)
	$(BIN)/python -m hardware.cad
	$(BIN)/wireviz --format s --output-dir hardware/pictures hardware/wiring/*.yml

release: .venv/product  ## Pack a release for upgrading a tray from its card, in build/
	hardware/image/release.sh build

image: .venv/product  ## Make build/dicetray.img from BASE, a download of Raspberry Pi OS Lite (needs Linux and sudo)
	@test -f "$(BASE)" || { echo "No file '$(BASE)': give your download, as in BASE=raspios-trixie-arm64-lite.img.xz" >&2; exit 2; }
	@release=$$(hardware/image/release.sh build) && \
		$(AS_ROOT) hardware/image/image.sh "$(BASE)" "$$release" build/dicetray.img

lock: .venv/test  ## Lock the newest libraries for the Pi
	hardware/locked/lock.sh

check-boot: .venv/test  ## Boot a card image as an emulated Pi (needs root; see docs/pi.md)
	OUTSIDE="$(OUTSIDE)" hardware/checks/boot.sh

check-camera:  ## The camera code on the real picamera2 (needs root and mmdebstrap)
	hardware/checks/camera.sh

check-installer:  ## The installer, twice in each of two Debian chroots
	hardware/checks/installer.sh bookworm trixie

.venv/product: pyproject.toml
	@sh firmware/tools/make_venv.sh $(PYTHON)
	@echo "Installing dicetray into .venv, which takes a minute the first time."
	@$(BIN)/pip install --quiet "pip>=25.1"
	@$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/test .venv/train .venv/hardware: .venv/product
	@echo "Installing the tools of the $(@F) group, which takes some minutes the first time."
	@$(BIN)/pip install --quiet --group $(@F)
	@touch $@
