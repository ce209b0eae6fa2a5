export const id=872,ids=[872],modules={20872:((C,A,l)=>{l.r(A),l.d(A,{runCommandLine:()=>L});var m=l(57975),y=l(98836),T=l(73438),h=l(49833),w=l(71439),f=l(84425),R=l(76760),O=l(3623),W=l(637),j=l(94107),$=l(5915);async function M(e,o){const{flags:i,mistakes:a}=G(e,o),r=new Map,n=(t,u)=>{const d=/list|pairs/.test(o.get(t)?.shape??"")?r.get(t)?.text:void 0;r.set(t,{text:d?`${d}
${u}`:u})};for(const{name:t,value:u}of i){const d=o.get(t),[U,V]=[t.replace(/^no-/,""),t.replace(/-file$/,"")];if(!/^(json|help|h)$/.test(t))if(d?.shape==="boolean")n(t,u??"true");else if(o.get(U)?.shape==="boolean"&&u===void 0)n(U,"false");else if(!d&&!o.get(V)?.secret)a.push((0,$.pv)(t,o,"--"));else if(u===void 0)a.push({message:`--${t} needs a value.`,fix:`Write --${t}=VALUE if the value starts\
 with a dash.`});else if(d)n(t,u),(0,j.$f)(d,u)&&a.push(N(t));else try{n(V,await(0,O.yR)((0,R.resolve)(u)))}catch(B){a.push(...(0,W.GW)(B).map(F=>({...F,message:`--${t}: ${F.message}`})))}}const s=(...t)=>i.some(({name:u})=>t.includes(u));return{source:r,mistakes:a,json:s("json"),help:s("help","h")}}function N(e){return{message:`--${e} is a secret, and arguments show in process lists and shell his\
tory.`,fix:`Use ${(0,j.Qn)(e)} or --${e}-file.`}}function S(e){return{message:`Argument ${e+1} is not a flag, and not the value of a flag.`,fix:"Put quotes around a value that has spaces or a glob. A flag starts with two dashes."}}function G(e,o){const i=[],a=[],r=new Set;let n;for(const s of(0,m.parseArgs)({args:e,strict:!1,tokens:!0}).tokens)if(/^-[^-]./s.test(e[s.index]??""))!n&&!r.has(s.index)&&
a.push(S(s.index)),r.add(s.index),n=void 0;else if(s.kind==="option"){const t={name:s.name,value:s.value};i.push(t),n=t.value===void 0&&!/^(json|help|h|no-.*)$/.test(t.name)?t:void 0}else s.kind==="positional"&&(n&&(o.get(n.name)?.shape!=="boolean"||/^(true|false)$/i.test(s.value))?n.value=s.value:a.push(S(s.index)),n=void 0);return{flags:i,mistakes:a}}async function E(){const e=[...await(0,w.gV)()].
map(([o,i])=>[`  ${o}`,i.description]);return`Slipway ships a Kubernetes operator and its Terraform provider.

Usage: slipway STEP [--INPUT VALUE]... [--json]

Steps:
${(0,h.RM)(e)}

An input comes from a flag, a SLIPWAY_UPPER_SNAKE variable or slipway.yaml, in that order.
Run slipway STEP --help to list a step's inputs.

Exit status: 0 done; 1 the step failed or a check found something; 2 bad input, and nothing was changed.`}function H(e,o){const i=[...(0,$.Vc)(o)].map(([r,n])=>{const s=n.shape==="boolean"?`--${n.default==="true"?"[no-]":""}${r}`:`--${r} VALUE`;return`  ${{value:`--${r}-file PATH`,content:`--${r} PATH`,none:s}[n.secret??"none"]}
      ${(0,$.eG)(n)}`}),a=Object.entries(o.outputs).map(([r,{description:n}])=>[`  ${(0,y.kW)(r)}`,n]);return`${o.description}

Usage: slipway ${e} [FLAG]...

Flags:
${i.join(`
`)}
  --json
      Print the outputs as one JSON object on standard output.

Outputs:
${(0,h.RM)(a)}`.replaceAll("`","")}const{stderr:p}=process,P="\r\x1B[2K";let g="";function c(e){p.write(g?`${P}${e}
${g}`:`${e}
`)}function J(e){!p.isTTY||process.env.TERM==="dumb"||(g=e&&(0,m.styleText)("cyan",`\u25B8 ${e}`.slice(0,(p.columns||80)-1),{stream:p}),p.write(P+g))}const K="0.1.0",x=(e,o)=>(0,m.styleText)(e,`${o}:`,{stream:process.stderr});function v(e){return process.stdout.write(`${e}
`),f.h.done}async function L([e,...o]){for(const s of[process.stdout,process.stderr])s.on("error",()=>{});if(e===void 0)return c(await E()),f.h.refused;if(e==="--version")return v(K);if(/^(--help|-h|help)$/.test(e))return o[0]?L([o[0],"--help"]):v(await E());const i=await(0,w.$w)(e);if(!i){const s=(0,y.qg)(e,w.Ve),t=(0,y.TL)(e.replace(/=.*/s,""));return c(`${x("red","error")} ${(0,T.a)(t)} is not \
a step. ${s?`Did you mean ${s}?`:"`slipway --help` lists the steps."}`),f.h.refused}const a=await M(o,(0,$.Vc)(i));if(a.help)return v(H(e,i));const r=s=>{c(`${x("yellow","warning")} ${s}`)},n=await(0,f.g)(e,i,{given:a,log:{info:c,warn:r,status:J}});for(const s of n.problems??[])c(`${x("red","error")} ${(0,T.a)((0,h.BJ)(s,process.cwd()))}`);return c((0,h.Ej)(n)),a.json&&v(JSON.stringify(n.outputs)),
f.h[n.status]}})};
