// The one place that knows where Three.js lies.
export * from "../../vendor/three/three.module.min.js";
