export const id=872,ids=[872],modules={872:((b,T,l)=>{l.r(T),l.d(T,{cli:()=>S});var m=l(7975),y=l(8836),j=l(3438),w=l(8362),h=l(605),p=l(10),F=l(6760),R=l(3623),M=l(637),x=l(4107),$=l(5915);async function N(e,t){const{flags:a,mistakes:i}=W(e,t),o=new Map,s=(n,u)=>{const c=/list|pairs/.test(t.get(n)?.shape??"")?o.get(n)?.text:void 0;o.set(n,{text:c?`${c}
${u}`:u})};for(const{name:n,value:u}of a){const c=t.get(n),[U,L]=[n.replace(/^no-/,""),n.replace(/-file$/,"")];if(!/^(json|help|h)$/.test(n))if(c?.shape==="boolean")s(n,u??"true");else if(t.get(U)?.shape==="boolean"&&u===void 0)s(U,"false");else if(!c&&!t.get(L)?.secret)i.push((0,$.pv)(n,t,"--"));else if(u===void 0)i.push({message:`--${n} needs a value.`,fix:`Write --${n}=VALUE if it starts with a\
 dash.`});else if(c)s(n,u),(0,x.$f)(c,u)&&i.push(O(n));else try{s(L,await(0,R.yR)((0,F.resolve)(u)))}catch(K){i.push(...(0,M.GW)(K).map(V=>({...V,message:`--${n}: ${V.message}`})))}}const r=(...n)=>a.some(({name:u})=>n.includes(u));return{source:o,mistakes:i,json:r("json"),help:r("help","h")}}function O(e){return{message:`--${e} is a secret, and arguments show in process lists and shell history.`,
fix:`Use ${(0,x.Qn)(e)} or --${e}-file.`}}function W(e,t){const a=[],i=[];let o;for(const s of(0,m.parseArgs)({args:e,strict:!1,tokens:!0}).tokens)if(s.kind==="option"){const r={name:s.name,value:s.value};a.push(r),o=r.value===void 0&&!/^(json|help|h|no-.*)$/.test(r.name)?r:void 0}else s.kind==="positional"&&(o&&(t.get(o.name)?.shape!=="boolean"||/^(true|false)$/i.test(s.value))?o.value=s.value:i.
push({message:`Argument ${s.index+1} belongs to no flag.`,fix:"Quote a value that holds spaces or a glob."}),o=void 0);return{flags:a,mistakes:i}}async function E(){const e=[...await(0,w.gV)()].map(([t,a])=>[`  ${t}`,a.description]);return`Slipway ships a Kubernetes operator and its Terraform provider.

Usage: slipway STEP [--INPUT VALUE]... [--json]

Steps:
${(0,h.RM)(e)}

An input comes from a flag, a SLIPWAY_UPPER_SNAKE variable or slipway.yaml, in that order.
slipway STEP --help lists a step's inputs.

Exit status: 0 done; 1 the step failed or a check found something; 2 bad input, and nothing was changed.`}function G(e,t){const a=[...(0,$.Vc)(t)].map(([o,s])=>{const r=s.shape==="boolean"?`--${s.default==="true"?"[no-]":""}${o}`:`--${o} VALUE`;return`  ${{value:`--${o}-file PATH`,content:`--${o} PATH`,none:r}[s.secret??"none"]}
      ${(0,$.eG)(s)}`}),i=Object.entries(t.outputs).map(([o,{description:s}])=>[`  ${(0,y.kW)(o)}`,s]);return`${t.description}

Usage: slipway ${e} [FLAG]...

Flags:
${a.join(`
`)}
  --json
      Print the outputs as one JSON object on standard output.

Outputs:
${(0,h.RM)(i)}`.replaceAll("`","")}const{stderr:d}=process,P="\r\x1B[2K";let g="";function f(e){d.write(g?`${P}${e}
${g}`:`${e}
`)}function H(e){!d.isTTY||process.env.TERM==="dumb"||(g=e&&(0,m.styleText)("cyan",`\u25B8 ${e}`.slice(0,(d.columns||80)-1),{stream:d}),d.write(P+g))}const J="0.1.0",A=(e,t)=>(0,m.styleText)(e,`${t}:`,{stream:process.stderr});function v(e){return process.stdout.write(`${e}
`),p.h.done}async function S([e,...t]){for(const r of[process.stdout,process.stderr])r.on("error",()=>{});if(e===void 0)return f(await E()),p.h.refused;if(e==="--version")return v(J);if(/^(--help|-h|help)$/.test(e))return t[0]?S([t[0],"--help"]):v(await E());const a=await(0,w.$w)(e);if(!a){const r=(0,y.pA)(e,w.Ve),n=(0,y.TL)(e.replace(/=.*/s,""));return f(`${A("red","error")} ${(0,j.t)(n)} is not \
a step. ${r?`Did you mean ${r}?`:"slipway --help lists them."}`),p.h.refused}const i=await N(t,(0,$.Vc)(a));if(i.help)return v(G(e,a));const o=r=>{f(`${A("yellow","warning")} ${r}`)},s=await(0,p.g)(e,a,{given:i,log:{info:f,warn:o,status:H}});for(const r of s.problems??[])f(`${A("red","error")} ${(0,j.t)((0,h.BJ)(r,process.cwd()))}`);return f((0,h.Ej)(s)),i.json&&v(JSON.stringify(s.outputs)),p.h[s.
status]}})};
