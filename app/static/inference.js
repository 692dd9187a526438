// Runs the models on ONNX Runtime's WebAssembly module.
//
// The library's own JavaScript answers with promises, which Python cannot wait for on older iPhones. The module
// beneath it answers at once, so this calls that.

import loadModule from "../runtime/ort-wasm-simd-threaded.mjs";

const TYPES = { float32: 1, uint8: 2 };
const ALL_OPTIMISATIONS = 99;
const ERRORS_ONLY = 3;
const ON_THE_CPU = 1;

/** `models` maps the files' names to their bytes. A model leaves it when it is opened. */
export async function startInference(models) {
  const ort = await loadModule({ numThreads: 1 });
  const cell = (address, index = 0) => ort.getValue(address + 4 * index, "*");

  function check(failed) {
    if (!failed) return;
    const error = cells([0, 0]);
    ort._OrtGetLastError(error, error + 4);
    throw new Error(ort.UTF8ToString(cell(error, 1)));
  }

  /** Numbers in a row on the module's stack. */
  function cells(numbers) {
    const address = ort.stackAlloc(4 * numbers.length);
    numbers.forEach((number, index) => ort.setValue(address + 4 * index, number, "*"));
    return address;
  }

  /** Do `work` with the address of a copy of `bytes`, and then give back that memory and the stack's. */
  function withCopy(bytes, work) {
    const [stack, address] = [ort.stackSave(), ort._malloc(bytes.length || 1)];
    try {
      ort.HEAPU8.set(bytes, address);
      return work(address);
    } finally {
      ort._free(address);
      ort.stackRestore(stack);
    }
  }

  function taken(tensor) {
    const about = cells([0, 0, 0, 0]);
    check(ort._OrtGetTensorData(tensor, about, about + 4, about + 8, about + 12));
    const shape = Array.from({ length: cell(about, 3) }, (_, axis) => cell(cell(about, 2), axis));
    const data = new Float32Array(ort.HEAPU8.buffer, cell(about, 1), shape.reduce((count, side) => count * side, 1)).slice();
    ort._OrtFree(cell(about, 2));
    ort._OrtReleaseTensor(tensor);
    return { shape, data };
  }

  function open(file) {
    const files = [file, `${file}.data`];
    const [model, weights] = files.map((name) => models.get(name));
    files.forEach((name) => models.delete(name));
    if (weights) ort.mountExternalData(files[1], weights);
    return withCopy(model, (address) => {
      const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, false, false, 0, false, 0, 0, ERRORS_ONLY, 0, 0);
      const [session, found] = [ort._OrtCreateSession(address, model.length, options), cells([0, 0])];
      ort.unmountExternalData();
      check(!session || ort._OrtGetInputOutputCount(session, found, found + 4));
      const [input, ...outputs] = Array.from({ length: cell(found) + cell(found, 1) }, (_, index) => {
        check(ort._OrtGetInputOutputMetadata(session, index, found, found + 4));
        return cell(found);
      });
      const names = new Map(outputs.map((name) => [ort.UTF8ToString(name), name]));
      return { outputs: [...names.keys()], run: (type, shape, array, wanted) => run(session, input, type, [...shape], array, [...wanted].map((name) => names.get(name))) };
    });
  }

  function run(session, input, type, shape, array, outputs) {
    const buffer = array.getBuffer("u8");
    return withCopy(buffer.data, (address) => {
      const tensor = ort._OrtCreateTensor(TYPES[type], address, buffer.data.length, cells(shape), shape.length, ON_THE_CPU);
      buffer.release();
      const results = cells(outputs.map(() => 0));
      const failed = !tensor || ort._OrtRun(session, cells([input]), cells([tensor]), 1, cells(outputs), outputs.length, results, runOptions);
      ort._OrtReleaseTensor(tensor);
      check(failed);
      return outputs.map((_, index) => taken(cell(results, index)));
    });
  }

  check(ort._OrtInit(1, ERRORS_ONLY));
  const runOptions = ort._OrtCreateRunOptions(ERRORS_ONLY, 0, false, 0);
  return { open };
}
