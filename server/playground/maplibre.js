// The parts of MapLibre that the playground uses. The build serves a bundle in this file's place.
export { Map, setWorkerUrl } from 'maplibre-gl';
