"""Cameras, buttons, buzzer, light, LEDs and the terminal: small objects that close on leaving a `with`.

A command that needs the camera while a tray may be playing on the same data folder uses

    with sharing.borrow_camera(data, source, settings) as camera:
        picture = cameras.still_picture(camera)

The tray steps aside meanwhile, and then resumes its game with fresh settings, calibration and taught dice.
"""

from dicetray_firmware.devices.device import DeviceError, is_pi

__all__ = ["DeviceError", "is_pi"]
