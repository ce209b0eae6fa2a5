export const id=872,ids=[872],modules={872:((__unused_webpack_module,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{cli:()=>cli});var external_node_util_=__webpack_require__(7975),wording=__webpack_require__(8836),log=__webpack_require__(3438),catalog=__webpack_require__(8362),render=__webpack_require__(605),execute=__webpack_require__(
10),external_node_path_=__webpack_require__(6760),files=__webpack_require__(3623),errors=__webpack_require__(637),prepare=__webpack_require__(4107),step_inputs=__webpack_require__(5915);async function readFlags(args,inputs){const{flags,mistakes}=pairUp(args,inputs),source=new Map,set=(name,text)=>{const earlier=/list|pairs/.test(inputs.get(name)?.shape??"")?source.get(name)?.text:void 0;source.set(
name,{text:earlier?`${earlier}
${text}`:text})};for(const{name,value}of flags){const input=inputs.get(name),[negated,fromFile]=[name.replace(/^no-/,""),name.replace(/-file$/,"")];if(!/^(json|help|h)$/.test(name))if(input?.shape==="boolean")set(name,value??"true");else if(inputs.get(negated)?.shape==="boolean"&&value===void 0)set(negated,"false");else if(!input&&!inputs.get(fromFile)?.secret)mistakes.push((0,step_inputs.pv)(name,
inputs,"--"));else if(value===void 0)mistakes.push({message:`--${name} needs a value.`,fix:`Write --${name}=VALUE if it starts with a dash.`});else if(input)set(name,value),(0,prepare.$f)(input,value)&&mistakes.push(secretAsFlag(name));else try{set(fromFile,await(0,files.yR)((0,external_node_path_.resolve)(value)))}catch(error){mistakes.push(...(0,errors.GW)(error).map(problem=>({...problem,message:`\
--${name}: ${problem.message}`})))}}const has=(...names)=>flags.some(({name})=>names.includes(name));return{source,mistakes,json:has("json"),help:has("help","h")}}function secretAsFlag(name){return{message:`--${name} is a secret, and arguments show in process lists and shell history.`,fix:`Use ${(0,prepare.Qn)(name)} or --${name}-file.`}}function pairUp(args,inputs){const flags=[],mistakes=[];let open;
for(const token of(0,external_node_util_.parseArgs)({args,strict:!1,tokens:!0}).tokens)if(token.kind==="option"){const flag={name:token.name,value:token.value};flags.push(flag),open=flag.value===void 0&&!/^(json|help|h|no-.*)$/.test(flag.name)?flag:void 0}else token.kind==="positional"&&(open&&(inputs.get(open.name)?.shape!=="boolean"||/^(true|false)$/i.test(token.value))?open.value=token.value:mistakes.
push({message:`Argument ${token.index+1} belongs to no flag.`,fix:"Quote a value that holds spaces or a glob."}),open=void 0);return{flags,mistakes}}async function overview(){const steps=[...await(0,catalog.gV)()].map(([name,step])=>[`  ${name}`,step.description]);return`Slipway ships a Kubernetes operator and its Terraform provider.

Usage: slipway STEP [--INPUT VALUE]... [--json]

Steps:
${(0,render.RM)(steps)}

An input comes from a flag, a SLIPWAY_UPPER_SNAKE variable or slipway.yaml, in that order.
slipway STEP --help lists a step's inputs.

Exit status: 0 done; 1 the step failed or a check found something; 2 bad input, and nothing was changed.`}function stepHelp(name,step){const flags=[...(0,step_inputs.Vc)(step)].map(([flag,input])=>{const plain=input.shape==="boolean"?`--${input.default==="true"?"[no-]":""}${flag}`:`--${flag} VALUE`;return`  ${{value:`--${flag}-file PATH`,content:`--${flag} PATH`,none:plain}[input.secret??"none"]}
      ${(0,step_inputs.eG)(input)}`}),outputs=Object.entries(step.outputs).map(([key,{description}])=>[`  ${(0,wording.kW)(key)}`,description]);return`${step.description}

Usage: slipway ${name} [FLAG]...

Flags:
${flags.join(`
`)}
  --json
      Print the outputs as one JSON object on standard output.

Outputs:
${(0,render.RM)(outputs)}`.replaceAll("`","")}const{stderr}=process,eraseLine="\r\x1B[2K";let terminal_status="";function say(text){stderr.write(terminal_status?`${eraseLine}${text}
${terminal_status}`:`${text}
`)}function showStatus(text){!stderr.isTTY||process.env.TERM==="dumb"||(terminal_status=text&&(0,external_node_util_.styleText)("cyan",`\u25B8 ${text}`.slice(0,(stderr.columns||80)-1),{stream:stderr}),stderr.write(eraseLine+terminal_status))}const version="0.1.0",label=(colour,word)=>(0,external_node_util_.styleText)(colour,`${word}:`,{stream:process.stderr});function print(text){return process.stdout.
write(`${text}
`),execute.h.done}async function cli([name,...args]){for(const stream of[process.stdout,process.stderr])stream.on("error",()=>{});if(name===void 0)return say(await overview()),execute.h.refused;if(name==="--version")return print(version);if(/^(--help|-h|help)$/.test(name))return args[0]?cli([args[0],"--help"]):print(await overview());const step=await(0,catalog.$w)(name);if(!step){const meant=(0,wording.
pA)(name,catalog.Ve),word=(0,wording.TL)(name.replace(/=.*/s,""));return say(`${label("red","error")} ${(0,log.t)(word)} is not a step. ${meant?`Did you mean ${meant}?`:"slipway --help lists them."}`),execute.h.refused}const flags=await readFlags(args,(0,step_inputs.Vc)(step));if(flags.help)return print(stepHelp(name,step));const warn=text=>{say(`${label("yellow","warning")} ${text}`)},record=await(0,execute.
g)(name,step,{given:flags,log:{info:say,warn,status:showStatus}});for(const problem of record.problems??[])say(`${label("red","error")} ${(0,log.t)((0,render.BJ)(problem,process.cwd()))}`);return say((0,render.Ej)(record)),flags.json&&print(JSON.stringify(record.outputs)),execute.h[record.status]}})};
