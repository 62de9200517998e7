# A pulsating stream passes a block that conducts and is heated.
domain: {size: [1.6, 0.8], cell: 0.1}
fluid: {viscosity: 0.1}
heat: {conductivity: 0.2, capacity: 2, initial: 300}
faces:
  x-: {type: inlet, flow_rate: 0.5 + 0.1 * sin(t), temperature: 300}
  x+: outlet
bodies:
  - {name: block, box: {from: [0.5, 0], to: [0.9, 0.3]}, conductivity: 2, capacity: 3, density: 1, power: 1}
ports: {middle: {plane: x, at: 1.2}}
time: {end: 2, sample: 0.2}
