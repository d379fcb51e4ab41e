// The files in deploy/, put before the programs that will read them and compared with Sprawl itself.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import * as keda from '@kubernetes-models/keda/keda.sh/v1alpha1/index';
import { environment, program, root, scratch, sprawl } from '../e2e/support/cli.mjs';
import { probe, serve, serveProbe, until } from '../e2e/support/server.mjs';
import { freePort, query, startPostgres, withoutStores } from './stores.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const filesIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name !== '.env')
    .map((name) => `${folder}/${name}`);
const matches = (text, pattern) => [...new Set(text.match(pattern))];
const files = [
  'Dockerfile',
  'docs/deployment.md',
  ...['compose', 'kubernetes', 'prometheus', 'systemd'].flatMap((folder) => filesIn(`deploy/${folder}`)),
];

function needs(...programs) {
  const missing = programs.filter((name) => spawnSync('sh', ['-c', `command -v ${name}`]).status !== 0);
  return { skip: missing.length > 0 && `needs ${missing.join(' and ')}` };
}

/** Runs a program that must succeed without a warning, and returns what it prints. */
function output(command, args, options) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: root, encoding: 'utf8', ...options });
  assert.deepEqual([status, stderr], [0, ''], stdout + stderr);
  return stdout;
}

/** Sprawl reads every flag and variable before it objects to a stray word, and so starts nothing. */
function assertSettingsAreValid(args, env) {
  assert.match(sprawl([...args, 'stray'], { env }).stderr, /^sprawl: usage: sprawl serve/);
}

const seconds = (time) => parseFloat(time) * { s: 1, m: 60 }[time.at(-1)];

test('every flag and variable that the files name exists', () => {
  const flags = matches(sprawl(['serve', '--help']).stdout, /(?<=^ {2}--)[a-z-]+/gm);
  const binary = readFileSync(program);
  const named = (pattern, among = files) => matches(among.map(read).join('\n'), pattern);
  const flagOf = (variable) => variable.toLowerCase().replaceAll('_', '-');
  const asVariables = named(/(?<=\bSPRAWL_)[A-Z_]+/g).map(flagOf);
  const inAlerts = named(/(?<=--)[a-z-]+/g, ['deploy/prometheus/alerts.yaml']);
  const forS3 = named(/\bAWS_[A-Z_]+/g);
  assert.ok(asVariables.length && inAlerts.length && forS3.length);
  for (const flag of [...asVariables, ...inAlerts]) assert.ok(flags.includes(flag), flag);
  for (const variable of forS3) assert.ok(binary.includes(`${variable}\0`), variable);
});

test('every metric and label that the files name is served', needs('promtool'), async (t) => {
  const server = await serve(t);
  await server.run({ type: 'coral', params: { particles: 10 } });
  const metrics = (await server.get('/metrics')).bytes.toString();
  output('promtool', ['check', 'metrics'], { input: metrics });
  const selectors = matches(files.map(read).join('\n'), /\bsprawl_[a-z_]+({.*?})?/g);
  assert.ok(selectors.length > 0);
  for (const selector of selectors) {
    const name = /\w+/.exec(selector)[0];
    const sample = new RegExp(`^${name}[{ ].*`, 'm').exec(metrics)?.[0];
    // A counter with labels has no sample until it first counts.
    assert.ok(sample ?? metrics.includes(`# TYPE ${name} counter`), name);
    for (const label of matches(selector, /\w+=/g))
      assert.ok(label === 'instance=' || sample.includes(label), selector);
  }
});

test('every alert is seen to fire, and Prometheus accepts its settings', needs('promtool'), () => {
  output('promtool', ['test', 'rules', 'deploy/prometheus/alerts.test.yaml']);
  assert.deepEqual(
    matches(read('deploy/prometheus/alerts.test.yaml'), /(?<=- alertname: )\w+/g).sort(),
    matches(read('deploy/prometheus/alerts.yaml'), /(?<=- alert: )\w+/g).sort(),
  );
  const cwd = scratch();
  for (const path of filesIn('deploy/prometheus')) copyFileSync(join(root, path), join(cwd, basename(path)));
  writeFileSync(join(cwd, 'metrics-key'), 'k');
  output('promtool', ['check', 'config', 'prometheus.yaml'], { cwd });
});

test('systemd accepts the unit', needs('systemd-analyze'), () => {
  const unit = read('deploy/systemd/sprawl.service');
  const path = join(scratch(), 'sprawl.service');
  writeFileSync(path, unit.replace('/usr/local/bin/sprawl', program));
  output('systemd-analyze', ['verify', '--recursive-errors=no', path]);
  const env = Object.fromEntries(matches(unit, /SPRAWL_\w+=\S+/g).map((pair) => pair.split('=')));
  assertSettingsAreValid(/^ExecStart=\S+ (.*)/m.exec(unit)[1].split(' '), env);
  assert.ok(/^TimeoutStopSec=(\d+)/m.exec(unit)[1] > seconds(env.SPRAWL_DRAIN_TIMEOUT));
});

for (const name of ['node', 'cluster']) {
  test(`Compose accepts the ${name}, but not without secrets`, needs('docker-compose'), () => {
    const args = [
      '--env-file=/dev/null',
      '-f',
      `deploy/compose/${name}.yaml`,
      '--profile=*',
      'config',
      '--format=json',
    ];
    const bare = { PATH: environment.PATH, HOME: scratch() };
    assert.match(
      spawnSync('docker-compose', args, { cwd: root, env: bare }).stderr.toString(),
      /missing a value/,
    );
    const env = { ...bare, API_KEY: 'k', DATABASE_PASSWORD: 'p', S3_SECRET: 's' };
    const { services } = JSON.parse(output('docker-compose', args, { env }));
    const ours = Object.values(services).filter(({ image }) => image === 'sprawl');
    assert.ok(ours.some(({ deploy }) => deploy?.resources.reservations?.devices[0].driver === 'nvidia'));
    for (const service of ours) {
      assertSettingsAreValid(service.command ?? ['serve'], service.environment);
      assert.ok(seconds(service.stop_grace_period) > seconds(service.environment.SPRAWL_DRAIN_TIMEOUT));
      assert.deepEqual([service.read_only, service.volumes.map(({ target }) => target)], [true, ['/data']]);
    }
  });
}

/** Starts Kubernetes' API server with no nodes, and resolves to a function that runs kubectl on it. */
async function startKubernetes(t) {
  const cwd = scratch();
  const [client, peer, port] = [await freePort(), await freePort(), await freePort()];
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(cwd, 'key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(cwd, 'tokens'), 'token,tester,1,system:masters');
  const start = (command, flags) => {
    const child = spawn(command, flags.trim().split(/\s+/), { cwd, stdio: 'ignore' });
    t.after(() => child.kill('SIGKILL'));
  };
  const etcd = `http://127.0.0.1:${client}`;
  start(
    'etcd',
    `--listen-client-urls=${etcd} --advertise-client-urls=${etcd} --listen-peer-urls=http://127.0.0.1:${peer}`,
  );
  start(
    'kube-apiserver',
    `--etcd-servers=${etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
     --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 --cert-dir=. --token-auth-file=tokens
     --service-account-key-file=key --service-account-signing-key-file=key --service-account-issuer=test`,
  );
  const flags = [
    `--server=https://127.0.0.1:${port}`,
    '--certificate-authority=apiserver.crt',
    '--token=token',
  ];
  const options = { cwd, env: { PATH: environment.PATH, HOME: cwd } };
  const isReady = () => spawnSync('kubectl', [...flags, 'get', 'namespace/default'], options).status === 0;
  await until(isReady, 'the API server');
  return (args, input) => output('kubectl', [...flags, ...args], { ...options, input });
}

function checkDeployment(deployment, settings, secretKeys) {
  const pod = deployment.spec.template.spec;
  const [{ args, env, lifecycle }] = pod.containers;
  assertSettingsAreValid(args, {
    ...settings,
    ...Object.fromEntries(env.map((one) => [one.name, one.value])),
  });
  const drain = seconds(/--drain-timeout=(\S+)/.exec(args.join(' '))[1]);
  assert.ok(pod.terminationGracePeriodSeconds > drain + Number(lifecycle?.preStop.exec.command[1] ?? 0));
  if (args.includes('--role=worker')) assert.ok(drain > seconds(settings.SPRAWL_JOB_TIMEOUT));
  assert.equal(pod.securityContext.runAsUser, Number(/^USER (\d+)/m.exec(read('Dockerfile'))[1]));
  for (const { key } of pod.volumes.flatMap(({ secret }) => secret?.items ?? []))
    assert.ok(secretKeys.includes(key), key);
}

/** Runs KEDA's query on a real database, whose jobs are then moved in time. */
async function checkRecentWork(t, trigger) {
  const postgres = await startPostgres();
  const server = await serveProbe(t, [`--database=${postgres.url}`]);
  t.after(postgres.stop);
  const busySeconds = () => query(postgres.url, trigger.query);
  const workers = () => Math.ceil(busySeconds() / trigger.targetQueryValue);
  assert.equal(busySeconds(), '0');

  const [first, second] = [await server.run(probe()), await server.run(probe())];
  assert.deepEqual(
    [await server.metric('sprawl_queue_depth'), await server.metric('sprawl_jobs_running')],
    [0, 0],
  );
  assert.equal(workers(), 1);

  // Within one transaction now() stands still, so the figures are exact.
  const ago = (count) => (count === null ? 'NULL' : `1e6 * (extract(epoch FROM now()) - ${count})`);
  const move = ({ id }, [status, started, finished]) =>
    `UPDATE jobs SET status = '${status}', started_at = ${ago(started)}, finished_at = ${ago(finished)} WHERE id = '${id}';`;
  await server.stop();
  for (const [one, other, expected] of [
    [['succeeded', 50, 40], ['failed', 30, 25], '15'],
    [['succeeded', 500, 100], ['running', 900, null], '140'],
    [['succeeded', 500, 121], ['canceled', null, 5], '0'],
  ]) {
    assert.equal(query(postgres.url, move(first, one) + move(second, other) + trigger.query), expected);
  }
}

test('the Kubernetes manifests', needs('kubectl', 'kube-apiserver', 'etcd'), async (t) => {
  const kubectl = await startKubernetes(t);
  const documents = kubectl(['kustomize', join(root, 'deploy/kubernetes')]).split('---\n');
  const toJson = ['label', '--local', '--filename=-', '--output=json', 'test=deploy'];
  const objects = JSON.parse(`[${kubectl(toJson, documents.join('---\n')).replaceAll('\n}\n{', '},{')}]`);
  const all = (kind) => objects.filter((object) => object.kind === kind);
  const find = (kind, name) => all(kind).find(({ metadata }) => metadata.name === name);
  const secretKeys = matches(read('deploy/kubernetes/secret.example.env'), /^\w+(?==)/gm);

  await t.test('are accepted by an API server, under the restricted Pod Security standard', () => {
    const builtIn = documents.filter((text) => !text.startsWith('apiVersion: keda.sh/'));
    kubectl(['apply', '--validate=strict', '--filename=-'], builtIn.join('---\n'));
  });

  await t.test('give Sprawl valid settings, and time to drain', () => {
    assert.equal(all('Deployment').length, 2);
    for (const deployment of all('Deployment'))
      checkDeployment(deployment, all('ConfigMap')[0].data, secretKeys);
  });

  await t.test('select pods that exist, and probe routes that answer without a key', async (t) => {
    const pods = all('Deployment').map(({ spec }) => spec.template);
    for (const { metadata, spec } of [...all('Service'), ...all('PodDisruptionBudget')]) {
      const wanted = Object.entries(spec.selector.matchLabels ?? spec.selector);
      const isSelected = (pod) => wanted.every(([label, value]) => pod.metadata.labels[label] === value);
      assert.ok(pods.some(isSelected), metadata.name);
    }
    const server = await serve(t, ['--api-key=k']);
    for (const [{ startupProbe, livenessProbe, readinessProbe }] of pods.map(({ spec }) => spec.containers))
      for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe])
        assert.equal((await server.get(httpGet.path)).status, 200);
  });

  await t.test("fit KEDA's schemas, and scale the GPU workers from zero", () => {
    const [scaled] = all('ScaledObject');
    for (const object of [scaled, ...all('TriggerAuthentication')]) new keda[object.kind](object).validate();
    const { scaleTargetRef, minReplicaCount, triggers } = scaled.spec;
    const [worker] = find('Deployment', scaleTargetRef.name).spec.template.spec.containers;
    assert.deepEqual([minReplicaCount, worker.resources.limits['nvidia.com/gpu']], [0, 1]);
    for (const { type, metadata, authenticationRef } of triggers) {
      const [{ key }] = find('TriggerAuthentication', authenticationRef.name).spec.secretTargetRef;
      assert.ok(secretKeys.includes(key), key);
      if (type !== 'metrics-api') continue;
      const [service, namespace] = new URL(metadata.url).hostname.split('.');
      assert.equal(find('Service', service).metadata.namespace, namespace);
    }
  });

  await t.test('scale on the work that was done lately', { skip: withoutStores }, (t) =>
    checkRecentWork(
      t,
      all('ScaledObject')[0].spec.triggers.find(({ type }) => type === 'postgresql').metadata,
    ),
  );
});
