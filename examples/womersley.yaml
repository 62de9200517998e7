# A pulsating pressure drives water through a tube of radius 2 mm, at a Womersley number of 5.
domain: {size: [2 mm, 4.4 mm, 4.4 mm], origin: [0, -2.2 mm, -2.2 mm], cell: 0.1 mm}
fluid: {viscosity: 1e-6 m2/s, density: 1000 kg/m3}
faces:
  x-: {type: pressure, pressure: 0.05 * sin(6.25 * t)}
  x+: outlet
bodies:
  - {name: tube, cylinder: {centre: [0, 0, 0], radius: 2 mm, axis: x}, inside: fluid}
reference: {speed: 5 mm/s}
time: {end: 8 * 2*pi/6.25, average_from: 5 s, sample: 0.02 s}
profiles: {across: {from: [1 mm, 0, 0], to: [1 mm, 1.9 mm, 0], points: 20}}
