from dicetray_firmware.cli import main


def test_a_missing_cpp_runtime_is_one_line(monkeypatch, capsys):
    def fail(*_, **__):
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state: not found.")

    monkeypatch.setattr("dicetray_firmware.host.demo.VisionWorker", fail)
    assert main(["demo", "--json"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Visual C++ Redistributable" in line
