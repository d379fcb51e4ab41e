// The parts of three.js and its add-ons that the playground uses. The build serves a bundle in this file's place.
export { TilesRenderer } from '3d-tiles-renderer/three';
export { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
export {
  Box3,
  BoxGeometry,
  CanvasTexture,
  Color,
  DirectionalLight,
  DoubleSide,
  EdgesGeometry,
  EquirectangularReflectionMapping,
  Fog,
  Group,
  HemisphereLight,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  OrthographicCamera,
  PerspectiveCamera,
  Raycaster,
  RepeatWrapping,
  SRGBColorSpace,
  Scene,
  Sphere,
  Spherical,
  Texture,
  TextureLoader,
  Triangle,
  Vector3,
  WebGLRenderer,
} from 'three';
export { OrbitControls } from 'three/addons/controls/OrbitControls.js';
export { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
export { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
export { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
export { STLLoader } from 'three/addons/loaders/STLLoader.js';
