export const id=1079,ids=[1079],modules={6828:((g,y,f)=>{f.d(y,{o_:()=>O,qF:()=>a,u4:()=>P,wF:()=>m});var $=f(637);function O(u){try{return JSON.parse(u)}catch{return}}function m({issues:u}){return u.slice(0,3).map(({path:h,message:p})=>[h.join("."),p].filter(Boolean).join(": ")).join("; ")}function a(u,h,p){const w=O(u);if(w===void 0)throw new $.eb({message:"The file is not valid JSON.",file:p});
const d=h.safeParse(w);if(!d.success)throw new $.eb({message:`${m(d.error)}.`,file:p});return d.data}function P(u){return typeof u=="object"&&u!==null&&!Array.isArray(u)}}),428:((g,y,f)=>{f.d(y,{FV:()=>d,Gc:()=>P,HU:()=>m,Pt:()=>a,_n:()=>p,c_:()=>h});var $=f(3438),O=f(605);const m={rows:200,problems:25,cell:300,text:4e3},a={done:"\u2705",failed:"\u274C",refused:"\u274C",skipped:"\u23ED\uFE0F"};function P(s,n){
const{step:e,status:t,seconds:c,summary:r}=s;return`${[`### ${a[t]} ${e} (${c.toFixed(1)} s)`,d(r,m.text),h(s.table,m),p(s,n,m)].filter(Boolean).join(`

`)}
`}const u=(s,n)=>s>n?[`${s-n} more are in the log.`]:[];function h([s=[],...n]=[],e){if(n.length===0)return"";const t=r=>`| ${r.map(l=>d(l,e.cell)).join(" | ")} |`;return[[t(s),`|${" --- |".repeat(s.length)}`,...n.slice(0,e.rows).map(t)].join(`
`),...u(n.length,e.rows)].join(`

`)}function p({problems:s=[]},n,e){const t=(r="")=>w(r,e.text);return[...s.slice(0,e.problems).flatMap(r=>{const[l="",...i]=(0,O.BJ)({...r,message:t(r.message),evidence:t(r.evidence),fix:t(r.fix)},n).split(`
`);return[d(l,e.text),...i.length>0?[E(i.join(`
`))]:[]]}),...u(s.length,e.problems)].join(`

`)}const w=(s,n)=>s.length>n?`${s.slice(0,n).toWellFormed()}\u2026`:s;function d(s,n){return w((0,$.t)(s),n).replace(/\s+/g," ").trim().replace(/(?<![a-z\d])@|#|:(?=\/\/|\w+:)|\bwww(?=\.)/gi,"$&\u200B").replace(/^[-+=]|[\\`*_[\]<>&|~#$!]/g,e=>`&#${e.charCodeAt(0)};`)}function E(s){const n=(0,$.t)(s),e="`".repeat(Math.max(2,...(n.match(/`+/g)??[]).map(t=>t.length))+1);return`${e}text
${n}
${e}`}}),1079:((g,y,f)=>{f.r(y),f.d(y,{commentBytes:()=>u,hasFailed:()=>d,nameOf:()=>n,parseWorkflowSteps:()=>p,renderReport:()=>E,summaryBytes:()=>h,withWorkflowSteps:()=>w});var $=f(6828),O=f(637),m=f(7035),a=f(428);const P=m.g1P(m.YjP(),m.Ikc({outcome:m.YjP()})),u=6e4,h=9e5;function p(e){const t=P.safeParse((0,$.o_)(e));if(t.success)return t.data;throw new O.eb({message:`This is not the steps c\
ontext: ${(0,$.wF)(t.error)}.`,fix:"Write ${{ toJSON(steps) }}."})}function w(e,t){const c=Object.entries(t).filter(([l,{outcome:i}])=>i!=="success"&&!e.some(_=>(_.id??_.step)===l)),r=([l,{outcome:i}])=>{const _=i==="skipped";return{step:l,id:l,status:_?"skipped":"failed",startedAt:0,seconds:0,summary:_?"":`Ended with ${i}; see the log`,outputs:{}}};return[...e,...c.map(r).sort((l,i)=>l.status.localeCompare(
i.status))]}const d=({status:e})=>e==="failed"||e==="refused";function E(e,t){let c=a.HU,{records:r}=e;for(;;){const l=s({...e,records:r},c);if(Buffer.byteLength(l)<=t)return l;c.rows===0&&(r=r.toSorted((i,_)=>Number(d(_))-Number(d(i))).slice(0,r.length/2)),c={rows:Math.floor(c.rows/2),problems:Math.ceil(c.problems/2),cell:c.cell,text:Math.max(500,c.text*.75)}}}function s({records:e,title:t,note:c,
footer:r,folder:l},i){const _=e.map(o=>[n(o),`${a.Pt[o.status]} ${o.status}`,o.startedAt>0&&o.status!=="skipped"?`${o.seconds.toFixed(1)} s`:"",o.summary]),M=o=>(0,a.FV)(n(o),100),j=e.filter(({problems:o})=>o?.length).map(o=>`#### ${a.Pt.failed} ${M(o)}

${(0,a._n)(o,l,i)}`),b=e.filter(({table:o=[]})=>o.length>1&&i.rows>0).map(o=>`<details${o.table?.[0]?.[0]==="Severity"||o.step==="terraform-apply"?" open":""}><summary>${M(o)}</summary>

${(0,a.c_)(o.table,i)}

</details>`);return`${[`### ${e.some(d)?a.Pt.failed:a.Pt.done} ${(0,a.FV)(t,200)}`,c&&`> ${(0,a.FV)(c,2e3)}`,(0,a.c_)([["Step","Result","Time","Summary"],..._],{rows:1/0,cell:i.cell})||"No step has run.",...j,...b,r].filter(Boolean).join(`

`)}
`}function n({step:e,id:t}){return t===void 0||t===e||/^(__|\d+$)/.test(t)?e:`${e} (${t})`}})};
