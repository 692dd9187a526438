# The Pi's pins are numbered as on its 40-pin header.
options: {fontname: sans-serif}

connectors:
  Pi:
    type: 40-pin header
    pins: [11, 9, 32, 34]
    pinlabels: [GPIO17, GND, GPIO12, GND]
  MOSFET:
    type: AO3400A
    notes: 10 kΩ from gate to source
    pinlabels: [gate, source, drain]
  NPN:
    type: 2N3904
    pinlabels: [emitter, base, collector]
  Supply:
    type: 5 V 5 A, fused
    notes: The display's
    pinlabels: [5V, GND]
  Light:
    type: both LED strips
    pinlabels: [minus, plus]
  Buzzer:
    type: passive piezo
    notes: 1 kΩ across it
    pinlabels: [minus, plus]

cables:
  Gate: {colors: [OG, BK], notes: 100 Ω in wire 1, show_name: false}
  Base: {colors: [VT, BK], notes: 1 kΩ in wire 1, show_name: false}
  LightMinus: &minus {colors: [BU], show_name: false}
  BuzzerMinus: *minus
  LightPlus: &plus {colors: [RD], show_name: false}
  BuzzerPlus: *plus
  Ground: {colors: [BK], show_name: false}

connections:
  - [Pi: [11, 9], Gate: [1-2], MOSFET: [gate, source]]
  - [Pi: [32, 34], Base: [1-2], NPN: [base, emitter]]
  - [MOSFET: [drain], LightMinus: [1], Light: [minus]]
  - [NPN: [collector], BuzzerMinus: [1], Buzzer: [minus]]
  - [Supply: [5V], LightPlus: [1], Light: [plus]]
  - [Supply: [5V], BuzzerPlus: [1], Buzzer: [plus]]
  - [Supply: [GND], Ground: [1], MOSFET: [source]]
