--
-- PostgreSQL database dump
--

\restrict y5kLt121aYVb8WLMSef3gMZbZ8rkAlYlHkIxNLQYfd9O0Og7MQVKnkXI896UxTm

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: blobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.blobs (
    blob_key text NOT NULL,
    owner text NOT NULL,
    size bigint NOT NULL,
    remove_at bigint
);


--
-- Name: files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.files (
    id text NOT NULL,
    owner text NOT NULL,
    blob_key text NOT NULL,
    expires_at bigint NOT NULL
);


--
-- Name: holds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.holds (
    holder text NOT NULL,
    name text NOT NULL,
    blob_key text NOT NULL
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id text NOT NULL,
    owner text NOT NULL,
    type text NOT NULL,
    status text NOT NULL,
    device text NOT NULL,
    turn bigint NOT NULL,
    attempt bigint DEFAULT 0 NOT NULL,
    crashes bigint DEFAULT 0 NOT NULL,
    worker text,
    lease_until bigint,
    created_at bigint NOT NULL,
    started_at bigint,
    finished_at bigint,
    expires_at bigint,
    bytes bigint NOT NULL,
    idempotency_key text,
    fingerprint text NOT NULL,
    label text,
    outcome text,
    params text NOT NULL
);


--
-- Name: storage_use; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.storage_use (
    owner text NOT NULL,
    bytes bigint NOT NULL
);


--
-- Name: store; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.store (
    version bigint NOT NULL,
    secret text NOT NULL
);


--
-- Data for Name: blobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.blobs (blob_key, owner, size, remove_at) FROM stdin;
e68dcef4d5323d11a7cddfe5-1-0	620e8b7418c3442a2bac07c797a395b3	536	\N
4b675e1765c3dde2e293e683-1-0	620e8b7418c3442a2bac07c797a395b3	5208	\N
2454525b7492b7ebf54e2fd6-1-0	620e8b7418c3442a2bac07c797a395b3	2660	\N
cebd1c804cb08e67ad25b88e-1-0	620e8b7418c3442a2bac07c797a395b3	408	\N
e9bb212fac9e48765ad3e7f0-1-0	620e8b7418c3442a2bac07c797a395b3	121390	\N
9d757d2ca0493900222e9739	620e8b7418c3442a2bac07c797a395b3	1032	\N
d736da3eedb5b2101ec665c0-1-0	620e8b7418c3442a2bac07c797a395b3	6116	\N
96762085df8009ce3e3b3a11	620e8b7418c3442a2bac07c797a395b3	4407	\N
acbab71a1b8b8531f971fb23	620e8b7418c3442a2bac07c797a395b3	30	\N
\.


--
-- Data for Name: files; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.files (id, owner, blob_key, expires_at) FROM stdin;
acbab71a1b8b8531f971fb23	620e8b7418c3442a2bac07c797a395b3	acbab71a1b8b8531f971fb23	4951814596358069
9d757d2ca0493900222e9739	620e8b7418c3442a2bac07c797a395b3	9d757d2ca0493900222e9739	4951814596381172
96762085df8009ce3e3b3a11	620e8b7418c3442a2bac07c797a395b3	96762085df8009ce3e3b3a11	4951814597201112
\.


--
-- Data for Name: holds; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.holds (holder, name, blob_key) FROM stdin;
acbab71a1b8b8531f971fb23	acbab71a1b8b8531f971fb23	acbab71a1b8b8531f971fb23
4b675e1765c3dde2e293e683	4b675e1765c3dde2e293e683	4b675e1765c3dde2e293e683-1-0
e68dcef4d5323d11a7cddfe5	acbab71a1b8b8531f971fb23	acbab71a1b8b8531f971fb23
e68dcef4d5323d11a7cddfe5	e68dcef4d5323d11a7cddfe5	e68dcef4d5323d11a7cddfe5-1-0
2454525b7492b7ebf54e2fd6	4b675e1765c3dde2e293e683	4b675e1765c3dde2e293e683-1-0
2454525b7492b7ebf54e2fd6	2454525b7492b7ebf54e2fd6	2454525b7492b7ebf54e2fd6-1-0
cebd1c804cb08e67ad25b88e	acbab71a1b8b8531f971fb23	acbab71a1b8b8531f971fb23
cebd1c804cb08e67ad25b88e	cebd1c804cb08e67ad25b88e	cebd1c804cb08e67ad25b88e-1-0
e9bb212fac9e48765ad3e7f0	e9bb212fac9e48765ad3e7f0	e9bb212fac9e48765ad3e7f0-1-0
9d757d2ca0493900222e9739	9d757d2ca0493900222e9739	9d757d2ca0493900222e9739
d736da3eedb5b2101ec665c0	9d757d2ca0493900222e9739	9d757d2ca0493900222e9739
d736da3eedb5b2101ec665c0	d736da3eedb5b2101ec665c0	d736da3eedb5b2101ec665c0-1-0
96762085df8009ce3e3b3a11	96762085df8009ce3e3b3a11	96762085df8009ce3e3b3a11
30b92d80856ea04096b871b3	96762085df8009ce3e3b3a11	96762085df8009ce3e3b3a11
6aac2c683e08bc07b086157a	acbab71a1b8b8531f971fb23	acbab71a1b8b8531f971fb23
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, owner, type, status, device, turn, attempt, crashes, worker, lease_until, created_at, started_at, finished_at, expires_at, bytes, idempotency_key, fingerprint, label, outcome, params) FROM stdin;
4b675e1765c3dde2e293e683	620e8b7418c3442a2bac07c797a395b3	coral	succeeded	auto	0	1	0	\N	\N	1798214596297457	1798214596301537	1798214596313189	4951814596313189	1216	sent-twice	863d7d84a51316580000000000000000	récif "1"	{"progress":{"fraction":1,"stage":"measuring"},"device":"cpu","timings":{"queue_ms":4.08,"load_ms":0,"compute_ms":6.561,"store_ms":3.625},"summary":{"particles":300,"bounds":[[-11,0,-12],[4,16,7]],"radius_of_gyration":6.44619008924393,"fractal_dimension":1.1307866075353539},"warnings":[],"digest":"a49cfcfa8503b2e71ef16e6cc921a156","error":null}	{"seed":0,"particles":300,"form":"branching","sticking_probability":1,"seeds":1,"substrate":true,"drift":[0,-0.01,0],"grid_size":null,"spawn_distance":5,"spawn_radius":null,"max_steps":100000}
e68dcef4d5323d11a7cddfe5	620e8b7418c3442a2bac07c797a395b3	hull	succeeded	auto	0	1	0	\N	\N	1798214596318806	1798214596321031	1798214596332337	4951814596332337	1085	\N		\N	{"progress":{"fraction":1,"stage":"result"},"device":"cpu","timings":{"queue_ms":2.225,"load_ms":0.08,"compute_ms":0.29,"store_ms":8.965},"summary":{"points":6,"dimensions":2,"affine_dimension":2,"vertices":4,"faces":0,"area":12,"perimeter":14,"volume":null},"warnings":[],"digest":"fe5085bb7a8897510d6d547db6afabf2","error":null}	{"points":{"file":"acbab71a1b8b8531f971fb23"},"columns":null}
2454525b7492b7ebf54e2fd6	620e8b7418c3442a2bac07c797a395b3	hull	succeeded	auto	0	1	0	\N	\N	1798214596343981	1798214596346029	1798214596348711	4951814596348711	1084	\N		\N	{"progress":{"fraction":1,"stage":"result"},"device":"cpu","timings":{"queue_ms":2.048,"load_ms":0.009,"compute_ms":0.171,"store_ms":1.519},"summary":{"points":300,"dimensions":3,"affine_dimension":3,"vertices":43,"faces":82,"area":770.9974639721395,"perimeter":null,"volume":1701.8333333333333},"warnings":[],"digest":"280a3540050350fcbf443e07a16e5b34","error":null}	{"points":{"job":"4b675e1765c3dde2e293e683"},"columns":null}
cebd1c804cb08e67ad25b88e	620e8b7418c3442a2bac07c797a395b3	closest_pair	succeeded	auto	0	1	0	\N	\N	1798214596351804	1798214596353762	1798214596358069	4951814596358069	1085	\N		\N	{"progress":{"fraction":1,"stage":"search"},"device":"cpu","timings":{"queue_ms":1.958,"load_ms":0.025,"compute_ms":0.016,"store_ms":3.242},"summary":{"points":6,"dimensions":2,"indices":[4,5],"distance":0.5},"warnings":[],"digest":"2ed22c4caedf670e56cc82919e06c629","error":null}	{"points":{"file":"acbab71a1b8b8531f971fb23"},"columns":null}
e9bb212fac9e48765ad3e7f0	620e8b7418c3442a2bac07c797a395b3	road	succeeded	auto	0	1	0	\N	\N	1798214596361126	1798214596362800	1798214596370722	4951814596370722	1882	\N		\N	{"progress":{"fraction":1,"stage":"result"},"device":"cpu","timings":{"queue_ms":1.674,"load_ms":0.004,"compute_ms":5.068,"store_ms":1.942},"summary":{"nodes":111,"edges":156,"blocks":46,"components":1,"cells":0,"lots":614,"buildings":612,"total_length":10980.61,"mean_degree":2.9783,"dead_end_share":0.2826,"four_way_share":0.5435,"mean_segment_length":80.15,"circuity":1.0325,"orientation_order":0.9618,"median_block_area":7450.81,"sharpest_junction":38.11},"warnings":[],"digest":"ed90050a2b0a969c8376957cb300e4c2","error":null}	{"seed":7,"pattern":"mixed","world_width":700,"world_height":700,"street_length":100,"buildings":true,"population_density_map":null,"water_bodies_map":null,"blockades_map":null,"elevation_map":null,"elevation_range":null,"natural_pattern_map":null,"raster_pattern_map":null,"radial_pattern_map":null,"spawn_points":null,"bounds":null,"max_edges":20000000,"highway_length":80,"highway_branching_distance":800,"max_highway_derivation":10000,"max_highway_branch_depth":10000,"sampling_arc":60,"min_sampling_ray_length":100,"max_sampling_ray_length":700,"min_sampling_weight":0.04,"goal_distance_threshold":400,"max_highway_goal_deviation":12,"max_street_derivation":80,"max_street_branch_depth":40,"street_branching_delay":2,"min_block_area":20000,"snap_radius":25,"min_road_length":12,"max_obstacle_deviation_angle":70,"max_bridge_length":400,"max_grade":0.15}
d736da3eedb5b2101ec665c0	620e8b7418c3442a2bac07c797a395b3	segment	succeeded	auto	0	1	0	\N	\N	1798214596375606	1798214596377724	1798214596381172	4951814596381172	1230	\N		\N	{"progress":{"fraction":1,"stage":"result"},"device":"cpu","timings":{"queue_ms":2.118,"load_ms":0.07,"compute_ms":0.815,"store_ms":1.602},"summary":{"width":40,"height":30,"bands":3,"regions":4,"edges":5,"rounds":20,"value_range":[0,255]},"warnings":[],"digest":"d5bc3e541c3ea4651efb7a128e70904e","error":null}	{"image":{"file":"9d757d2ca0493900222e9739"},"scale":30,"shape":0.1,"compactness":0.5,"min_size":1,"band_weights":null,"nodata":null,"value_range":null,"heuristic":"mutual_best","shape_measure":"perimeter"}
30b92d80856ea04096b871b3	620e8b7418c3442a2bac07c797a395b3	hull	failed	auto	0	1	0	\N	\N	1798214597196412	1798214597198589	1798214597201112	4951814597201112	1085	\N		\N	{"progress":{"fraction":0,"stage":"loading"},"device":"cpu","timings":{"queue_ms":2.177,"load_ms":0.42,"compute_ms":null,"store_ms":null},"summary":null,"warnings":[],"digest":null,"error":{"type":"about:blank","title":"Unprocessable Content","status":422,"code":"invalid_input","detail":"params.points has \\"oops\\" at line 1101 in column 1, which is not a number"}}	{"points":{"file":"96762085df8009ce3e3b3a11"},"columns":null}
6aac2c683e08bc07b086157a	620e8b7418c3442a2bac07c797a395b3	hull	queued	auto	0	0	0	\N	\N	1798214597622174	\N	\N	\N	1085	\N		\N	\N	{"points":{"file":"acbab71a1b8b8531f971fb23"},"columns":null}
155132374c6a33bf80f614ae	620e8b7418c3442a2bac07c797a395b3	coral	canceled	auto	0	1	0	\N	\N	1798214597207409	1798214597209043	1798214597627888	4951814597627888	1215	\N		\N	{"progress":{"fraction":0,"stage":"growing"},"device":"cpu","timings":{"queue_ms":1.634,"load_ms":null,"compute_ms":null,"store_ms":null},"summary":null,"warnings":[],"digest":null,"error":null}	{"seed":0,"particles":3000000,"form":"classic","sticking_probability":1,"seeds":1,"substrate":false,"drift":[0,0,0],"grid_size":null,"spawn_distance":5,"spawn_radius":null,"max_steps":100000}
\.


--
-- Data for Name: storage_use; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.storage_use (owner, bytes) FROM stdin;
620e8b7418c3442a2bac07c797a395b3	152754
\.


--
-- Data for Name: store; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.store (version, secret) FROM stdin;
14	2e699e0be4700dd2cb2b9f91cee9f8e442a9dbbe610041b43a44e085f48ebab58398d6f5
\.


--
-- Name: blobs blobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (blob_key);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


--
-- Name: holds holds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (holder, name);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: storage_use storage_use_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.storage_use
    ADD CONSTRAINT storage_use_pkey PRIMARY KEY (owner);


--
-- Name: blobs_removal; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX blobs_removal ON public.blobs USING btree (remove_at) WHERE (remove_at IS NOT NULL);


--
-- Name: files_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX files_expiry ON public.files USING btree (expires_at);


--
-- Name: holds_by_blob; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX holds_by_blob ON public.holds USING btree (blob_key);


--
-- Name: jobs_by_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX jobs_by_key ON public.jobs USING btree (owner, idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: jobs_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_owner ON public.jobs USING btree (owner, created_at, id);


--
-- Name: jobs_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_expiry ON public.jobs USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: jobs_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_queue ON public.jobs USING btree (status, turn, created_at) WHERE (status = 'queued'::text);


--
-- Name: jobs_queue_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_queue_by_owner ON public.jobs USING btree (owner, status, turn) WHERE (status = 'queued'::text);


--
-- Name: jobs_running; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_running ON public.jobs USING btree (status, worker) WHERE (status = 'running'::text);


--
-- PostgreSQL database dump complete
--

\unrestrict y5kLt121aYVb8WLMSef3gMZbZ8rkAlYlHkIxNLQYfd9O0Og7MQVKnkXI896UxTm

