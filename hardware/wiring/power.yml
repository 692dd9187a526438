options: {fontname: sans-serif}

connectors:
  Supply:
    type: 5 V 5 A, fused
    notes: Never join its 5 V to the Pi's
    pinlabels: [5V, GND]
  Shifter:
    type: 74AHCT125
    show_pincount: false
    notes: 100 nF across these pins
    pins: [14, 7]
    pinlabels: [VCC, GND]
  Top: &board
    type: FC-16 board
    show_pincount: false
    pinlabels: [VCC, GND]
  Middle: *board
  Bottom: *board

cables:
  ToShifter: &pair {colors: [RD, BK], gauge: 20 AWG, show_name: false}
  ToTop: *pair
  ToMiddle: *pair
  ToBottom: *pair

connections:
  - [Supply: [5V, GND], ToShifter: [1-2], Shifter: [VCC, GND]]
  - [Supply: [5V, GND], ToTop: [1-2], Top: [VCC, GND]]
  - [Supply: [5V, GND], ToMiddle: [1-2], Middle: [VCC, GND]]
  - [Supply: [5V, GND], ToBottom: [1-2], Bottom: [VCC, GND]]
