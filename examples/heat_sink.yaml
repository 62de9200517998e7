# A slow stream of air cools a small aluminium heat sink on a chip of 0.15 W. The solids have no
# capacity, so they reach their steady temperature as fast as the air does.
domain: {size: [36 mm, 17 mm, 10 mm], cell: 1/3 mm}
fluid: {viscosity: 1.5e-5 m2/s, density: 1.2 kg/m3}
heat: {conductivity: 0.026 W/m/K, capacity: 1005 J/kg/K, initial: 20 C}
faces:
  x-: {type: inlet, flow_rate: 1 L/min, temperature: 20 C}
  x+: outlet
bodies:
  - {name: base, box: {from: [8 mm, 2 mm, 0], to: [22 mm, 15 mm, 2 mm]}, power: 0.15 W, <<: &metal {conductivity: 200 W/m/K, forces: false}}
  - {name: fin1, box: {from: [8 mm, 2 mm, 2 mm], to: [22 mm, 3 mm, 9 mm]}, <<: *metal}
  - {name: fin2, box: {from: [8 mm, 6 mm, 2 mm], to: [22 mm, 7 mm, 9 mm]}, <<: *metal}
  - {name: fin3, box: {from: [8 mm, 10 mm, 2 mm], to: [22 mm, 11 mm, 9 mm]}, <<: *metal}
  - {name: fin4, box: {from: [8 mm, 14 mm, 2 mm], to: [22 mm, 15 mm, 9 mm]}, <<: *metal}
time: {end: 20 s, steady: 1e-3}
output: {plane: y, at: 6.5 mm, fields: end}
