/** Draws the world and its players with three.js, from behind one of them. */
import { StreamObject } from "terrane/three";
import * as THREE from "three";

/** @typedef {{ x: number, z: number }} Place */

const SKY = "#b9d3e6";

/** @param {HTMLCanvasElement} canvas @param {import("terrane").World} world */
export function createView(canvas, world) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  const camera = new THREE.PerspectiveCamera(55, 1, 0.5, 500);
  const sun = new THREE.DirectionalLight("#fff4e0", 2.6);
  sun.position.set(-3, 2, 1);
  // The object streams the world round the camera, and follows every edit.
  const scene = new THREE.Scene().add(
    sun,
    new THREE.HemisphereLight(SKY, "#554", 1),
    new StreamObject(world),
  );
  scene.background = new THREE.Color(SKY);
  scene.fog = new THREE.Fog(SKY, 40, 190);
  const body = new THREE.CapsuleGeometry(0.45, 1).translate(0, 0.95, 0);
  /** @type {Map<number, THREE.Mesh<THREE.BufferGeometry, THREE.Material>>} */
  const figures = new Map();

  /** @param {Map<number, Place>} players */
  function placeFigures(players) {
    for (const [id, figure] of figures) {
      if (players.has(id)) continue;
      figure.removeFromParent().material.dispose();
      figures.delete(id);
    }
    for (const [id, { x, z }] of players) {
      const color = new THREE.Color().setHSL((0.62 * (id - 1)) % 1, 0.9, 0.4);
      const figure = figures.get(id) ?? new THREE.Mesh(body, new THREE.MeshLambertMaterial({ color }));
      figure.position.set(x, world.heightAt(x, z) ?? 0, z);
      figures.set(id, figure);
      scene.add(figure);
    }
  }

  return {
    renderer,
    /** @param {MouseEvent} event */
    groundUnder({ offsetX, offsetY }) {
      const caster = new THREE.Raycaster();
      caster.setFromCamera(
        new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight),
        camera,
      );
      return world.raycast(caster.ray.origin.toArray(), caster.ray.direction.toArray());
    },
    /** @param {Place & { id: number, heading: number }} me @param {Map<number, Place>} others */
    render(me, others) {
      placeFigures(new Map([...others, [me.id, me]]));
      const [x, z] = [me.x - 11 * Math.sin(me.heading), me.z + 11 * Math.cos(me.heading)];
      const y = world.heightAt(me.x, me.z) ?? 0;
      camera.position.set(x, Math.max(y + 7, (world.heightAt(x, z) ?? y) + 2), z);
      camera.lookAt(me.x, y + 2.5, me.z);
      const { clientWidth: width, clientHeight: height } = canvas;
      if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
      camera.aspect = width / height;
      camera.updateProjectionMatrix();
      renderer.render(scene, camera);
    },
  };
}
