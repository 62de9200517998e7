# Water in a square duct. Its friction factor times its Reynolds number is 56.91.
domain: {size: [30 mm, 10 mm, 10 mm], cell: 0.4 mm}
fluid: {viscosity: 1 mPa.s, density: 1000 kg/m3}
faces:
  x-: {type: inlet, flow_rate: 30 mL/min}
  x+: outlet
ports:
  middle: {plane: x, at: 15 mm}
  lower: {face: x+, from: [0, 0, 0], to: [0, 10 mm, 5 mm]}
time: {end: 100 s, steady: 1e-4}
