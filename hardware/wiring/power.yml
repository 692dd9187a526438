# Estimated currents, in play and at most: a Pi 4 with its camera 1 and 1.6 A (a Pi 5 1.3 and 2.5 A);
# twelve MAX7219s, of 330 mA each when fully lit, 0.4 and 4.0 A; lamps, buzzer and level shifter 0.3 A.
options: {fontname: sans-serif}

connectors:
  Socket:
    type: 5 V 8 A, centre positive
    pinlabels: [5V, GND]
  Levers:
    type: two five-way connectors
    notes: One for 5V, one for GND
    pinlabels: [5V, GND]
  USB:
    type: the Pi's USB-C lead
    pinlabels: [5V, GND]
  Driver:
    type: the stripboard
    notes: "Shifter: 5V to pin 14, GND to pin 7,\nand 100 nF between them"
    pinlabels: [5V, GND]
  Top: &board
    type: FC-16 board
    show_pincount: false
    pinlabels: [VCC, GND]
  Middle: *board
  Bottom: *board

cables:
  In: {colors: [RD, BK], notes: 7.5 A fuse in wire 1, show_name: false}
  ToPi: &pair {colors: [RD, BK], gauge: 20 AWG, show_name: false}
  ToDriver: *pair
  ToMiddle: *pair
  ToBottom: *pair
  ToTop: {colors: [RD, BK], notes: beside its signal leads, show_name: false}

connections:
  - [Socket: [5V, GND], In: [1-2], Levers: [5V, GND]]
  - [Levers: [5V, GND], ToPi: [1-2], USB: [5V, GND]]
  - [Levers: [5V, GND], ToDriver: [1-2], Driver: [5V, GND]]
  - [Levers: [5V, GND], ToMiddle: [1-2], Middle: [VCC, GND]]
  - [Levers: [5V, GND], ToBottom: [1-2], Bottom: [VCC, GND]]
  - [Driver: [5V, GND], ToTop: [1-2], Top: [VCC, GND]]
